"""A made-up month of work on two accounts, to look at: python -m tests.history.sample, with HOME at an empty folder."""

import random
import time
import uuid
from pathlib import Path

from agytui.accounts.pool import Account, changing_pool
from agytui.accounts.readings import Reading, record_reading
from agytui.agy.quota import Bucket
from agytui.formats import DAY, HOUR
from tests.history.writing import Writer

TASKS = (
    "Move pricing out of cart.py",
    "Why does test_checkout fail only in CI?",
    "Add rate limiting to the public API",
    "把购物车的折扣计算改成按行计算",
    "Upgrade the build to the new bundler",
    "Write the migration for order history",
    "Find the leak in the image worker",
    "Translate the onboarding pages",
    "Split the settings screen into tabs",
    "Make search ignore accents",
)
FOLLOW_UPS = ("Now add tests for it.", "Keep `apply_discount` as it is.", "That broke the import. Fix it.", "Go on.")
MODELS = {"Gemini 3.8 Flash": 5, "Gemini 4 Argon": 3, "Claude Opus 5.5": 1}
PROJECTS = ("shop", "shop", "api", "website", "worker")
FILES = ("cart.py", "pricing/catalog.py", "pricing/tax.py", "orders.py", "node_modules/vite/index.js", "dist/app.js")


def conversation(rng, root, started, parent=None):
    name, workspace = str(uuid.UUID(bytes=rng.randbytes(16))), Path.home() / "src" / rng.choice(PROJECTS)
    model = rng.choices(list(MODELS), list(MODELS.values()))[0]
    role = parent and rng.choice(("Codebase researcher", "Test runner"))
    context, cached = 18_000, 0
    with Writer(root / f"{name}.db", started, parent, workspace, model, role) as writer:
        for turn in range(1 if parent else rng.randint(1, 4)):
            writer.prompt(rng.choice(FOLLOW_UPS if turn else TASKS))
            if not parent and rng.random() < 0.15:
                conversation(rng, root, writer.now + 30, name)
            for _ in range(rng.randint(3, 22)):
                writer.now += rng.randint(5, 20)
                if context > 250_000:
                    writer.summary("Pricing now lives in pricing/catalog.py. Next: `line_total`.", context)
                    context, cached = 40_000, 0
                cached *= rng.random() > 0.04
                thinking, failed = rng.randint(200, 5000), context * (rng.random() < 0.02)
                writer.answer(context - cached, cached, thinking + 900, thinking, "", failed)
                size, file = rng.choice((900, 2400)), rng.choices(FILES, (6, 5, 4, 4, 1, 1))[0]
                writer.read(
                    workspace / file, f"def line_total(item):\n    pass\nclass {Path(file).stem.title()}Rule:\n" * size
                )
                context, cached = context + rng.randint(2_000, 14_000), context
            for _ in range(5 * (rng.random() < 0.08)):
                writer.answer(400, cached, text="")
                writer.run("pytest -q", "FAILED test_cart.py::test_total - ImportError: apply_discount", 1)
            writer.answer(context - cached, cached, text="The import cycle came from cart.py. All 41 tests pass now.")


def quota(account, now):
    for at in range(int(now - 7 * DAY), int(now), HOUR // 2):
        levels = []
        for name, window, pace in (("gemini-5h", 5 * HOUR, 0.7), ("gemini-weekly", 7 * DAY, 0.8)):
            used = random.Random(f"{account}{at // window}").uniform(0.2, 1.4) * pace * (at % window / window)
            levels.append(Bucket(name, round(max(0, 1 - used), 3), (at // window + 1) * window))
        record_reading(account, Reading(at, f"{account}@example.com", "Pro", tuple(levels)))


def write_sample(count=60):
    rng, now = random.Random(5), time.time()
    with changing_pool() as pool:
        pool.accounts.append(Account("b1", "home"))
    for account in pool.accounts:
        quota(account.id, now)
    for _ in range(count):
        account = rng.choices(pool.accounts, (3, 1))[0]
        started = now - HOUR - 30 * DAY * rng.random() ** 2
        conversation(rng, account.gemini_dir / "antigravity-cli" / "conversations", started)


if __name__ == "__main__":
    if (Path.home() / ".gemini").exists():
        raise SystemExit("Set HOME to an empty folder.")
    write_sample()
