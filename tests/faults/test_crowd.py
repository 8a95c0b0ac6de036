"""Two dashboards, hooks and status lines at once, over eight live conversations."""

import asyncio
import json
import re
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from agytui.continuity.checkpoints.saving import listed
from agytui.paths import data_dir
from tests.continuity.chat import Chat
from tests.faults.size import sized
from tests.faults.truth import assert_exact_totals, strays
from tests.rig.agy import until
from tests.rig.home import PROGRAM, snapshot
from tests.rig.rows import usage
from tests.rig.terminal import Terminal

CONVERSATIONS, ROUNDS, CALLS_A_ROUND = 8, sized(2, 25), 5


def converse(home, number):
    """Writes as agy does, except that it waits for no lock: one of ours in its way would be an error."""
    workspace = home.path / f"shop {number % 2}"
    workspace.mkdir(exist_ok=True)
    chat = Chat(home.root / f"chat-{number}.db", workspace)
    chat.db.execute("PRAGMA busy_timeout = 0")
    for each in range(ROUNDS):
        (workspace / f"{number}.txt").write_text(str(each))
        chat.now = max(chat.now, time.time())
        chat.ask(f"Task {number}.")
        hook = chat.start_hook()
        for call in range(CALLS_A_ROUND):
            chat.reply(usage(100, response_id=f"{number} {each} {call}"))
        quota = {"gemini-5h": {"remaining_fraction": 1 - each / ROUNDS}}
        line = home.statusline({"conversation_id": chat.path.stem, "quota": quota})
        assert line.startswith("context 20K of 256K · Gemini 5h") and "not saved" not in line
        assert hook.communicate() == (b"", b"")
        assert json.loads((data_dir() / "hook" / f"{chat.path.stem}.json").read_bytes())["saved_at"] >= 0
    chat.close()


def counted():
    with closing(sqlite3.connect(data_dir() / "ledger.db")) as db:
        return db.execute("SELECT count(*) FROM calls").fetchone()[0]


async def test_nothing_is_lost_doubled_or_locked(home):
    calls = CONVERSATIONS * ROUNDS * CALLS_A_ROUND
    with Terminal(PROGRAM) as first, Terminal(PROGRAM) as second, ThreadPoolExecutor(CONVERSATIONS) as pool:
        for terminal in (first, second):
            await terminal.shows("Nothing to watch yet", "No reading yet")
        first.press("/")
        await asyncio.gather(*(asyncio.wrap_future(pool.submit(converse, home, n)) for n in range(CONVERSATIONS)))
        written = snapshot(home.root)
        await until(lambda: counted() >= calls)  # by the dashboards, with no command's help
        await first.shows("8 conversations")
        await second.shows("Gemini 5h", "Task")
        assert await first.quit("\x11") == await second.quit() == 0
    shown = re.sub(rb"\x1b\[[\d;]*[mH]| {2,}", b"", first.raw + second.raw).decode(errors="replace")
    assert re.findall(r".{0,400}(?:locked|Cannot|skipped|damaged).{0,80}", shown)[:1] == []
    assert assert_exact_totals(home)["calls"] == counted() == calls
    assert snapshot(home.root) == written and not strays(home)
    assert sum(len(listed(home.path / f"shop {number}")) for number in (0, 1)) == CONVERSATIONS * ROUNDS
    print(f"{calls:,} calls, with {CONVERSATIONS * ROUNDS} runs each of the hook and the status line")
