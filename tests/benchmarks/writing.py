"""Conversations for the dashboard to follow, and the commits that agy would add to them."""

import random
import runpy
import sqlite3
import time
from collections import Counter
from contextlib import contextmanager

from tests.rig.rows import Builder, encode, usage
from tests.rig.shared import SHARED

REPLY, GENERATING = 15, 8
_WORDS = "the cart total adds each price and then takes the discount off before tax is worked out for an order"


def root(home):
    return home / ".gemini" / "antigravity-cli" / "conversations"


def generated(path, steps, seed):
    """A conversation as the history generator makes them, of at least this many steps."""
    generator = runpy.run_path(str(SHARED / "tools" / "make_history.py"))
    generator["conversation"](path, round(steps / 2.04), random.Random(seed), generator["Templates"](), Counter())
    return path


def block(number):
    """Half are cards. Half are Markdown with a paragraph and a list, and a quarter of those have a code fence."""
    rng = random.Random(number)

    def words(count):
        return " ".join(rng.choices(_WORDS.split(), k=count))

    if number % 2 == 0:
        return "card", f"pytest -q tests/test_block{number}.py"
    fence = f"```python\ndef total(items):\n    return sum(items) + {number}\n```\n\n" * (number % 8 == 1)
    return "markdown", f"**Step {number}** {words(30)}.\n\n{fence}- {words(6)}\n- `{words(2)}`\n- block{number}"


def delta(number):
    """16 characters, which end in their own marker. A paragraph has 25."""
    start = "\n\nThe" if number % 25 == 0 else " then"
    return f"{start} is w{number:06}", f"w{number:06}"


class Writer(Builder):
    """Adds to a file that may exist already."""

    def __init__(self, path):
        if path.exists():
            self.path, self.db = path, sqlite3.connect(path, isolation_level=None)
            self.db.execute("PRAGMA synchronous = OFF")
        else:
            super().__init__(path)

    @contextmanager
    def commit(self):
        self.db.execute("BEGIN")
        yield
        self.db.execute("COMMIT")

    def step(self, kind, body, status=3, metadata=None, index=None):
        """One that is written again keeps its time."""
        if index is None:
            self.now, index = time.time(), self._next("steps")
        now = self.now
        stamp = encode({1: {1: int(now), 2: int(now % 1 * 1e9)}, **(metadata or {})})
        row = index, kind, status, stamp, encode({1: kind, 4: status, 5: stamp, **body})
        columns = "idx, step_type, status, metadata, step_payload"
        self.db.execute(f"INSERT OR REPLACE INTO steps ({columns}) VALUES (?, ?, ?, ?, ?)", row)
        return index

    def generation(self, fields):
        row = self._next("gen_metadata"), encode(fields)
        self.db.execute("INSERT INTO gen_metadata (idx, data) VALUES (?, ?)", row)

    def call(self, text, used=20_000):
        self.reply(usage(900, used - 900, response_id=f"r{time.time_ns()}"), text, used)

    def block(self, number):
        kind, text = block(number)
        if kind == "markdown":
            self.call(text, 20_000 + number * 7)
        else:
            self.tool("run_command", {"CommandLine": text}, "The command exited with code 0.\nOutput:\n3 passed")

    def fill(self, blocks):
        """With a prompt every 50."""
        with self.commit():
            for number in range(blocks):
                if number % 50 == 0:
                    self.prompt(f"Go on with part {number}.")
                else:
                    self.block(number)

    def grow(self, index, text):
        """A reply that is still being written."""
        return self.step(REPLY, {20: {1: text}}, GENERATING, index=index)
