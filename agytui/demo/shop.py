"""The little project that the demo works on."""

from pathlib import Path

DEPARTMENTS = (
    "audio", "bakery", "books", "cameras", "camping", "cycling", "dairy", "fishing", "games", "garden", "hardware",
    "kitchen", "lighting", "music", "office", "outdoor", "pets", "phones", "shoes", "sports", "tools", "toys",
    "travel", "watches",
)  # fmt: skip

CART = '''\
"""A shopping cart."""

PRICES = {"tea": 450, "mug": 1200}


def total(items, discount=0):
    cents = sum(PRICES[name] * count for name, count in items.items())
    return cents - cents * discount // 100
'''

TEST = """\
import unittest

from cart import total


class CartTest(unittest.TestCase):
    def test_sum(self):
        self.assertEqual(total({"tea": 2, "mug": 1}), 2100)

    def test_discount(self):
        self.assertEqual(total({"mug": 1}, discount=25), 900)
"""


def build_shop(folder: Path) -> None:
    """Each catalogue file is about 13,000 tokens, so reading them all overflows a 256K window."""
    (folder / "catalog").mkdir(parents=True)
    (folder / "cart.py").write_text(CART, encoding="utf-8")
    (folder / "test_cart.py").write_text(TEST, encoding="utf-8")
    for number, name in enumerate(DEPARTMENTS):
        rows = (
            f'    "{name[:3]}-{n:04}": dict(cents={n * 11 + number + 99:4}, stock={n % 40:2}, tax="std"),\n'
            for n in range(700)
        )
        (folder / "catalog" / f"{name}.py").write_text(f"ITEMS = {{\n{''.join(rows)}}}\n", encoding="utf-8")
