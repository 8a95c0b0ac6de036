"""The ledger when things go wrong."""

import json
import multiprocessing
import os
import random
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from agytui.errors import Problem
from agytui.ledger import store
from agytui.ledger.workers import scan_in_parallel
from agytui.paths import data_dir
from tests.faults.size import sized
from tests.history.writing import Writer
from tests.rig.home import PROGRAM
from tests.rig.rows import sql
from tests.rig.screen import dashboard

FILES, CALLS = 48, 60
INDEX = """
import os, signal, sys
from agytui.accounts.pool import load_accounts
from agytui.ledger import indexer, store
left = int(sys.argv[1])
def count(statement):
    global left
    if (left := left - 1) == 0:
        os.kill(os.getpid(), signal.SIGKILL)
with store.open_ledger() as db:
    db.set_trace_callback(count)
    indexer.update(db, load_accounts())
"""


@pytest.fixture(scope="module")
def backlog(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backlog")
    for number in range(FILES):
        with Writer(folder / f"{number}.db", 1.7e9 + number * 60) as writer:
            writer.db.execute("BEGIN")
            for _ in range(CALLS):
                writer.answer(7)
            writer.db.execute("COMMIT")
    return sorted(folder.glob("*.db"))


@pytest.fixture
def exact(home, backlog):
    for path in backlog:
        home.add(path)
    spent = {"calls": FILES * CALLS, "input": 7 * FILES * CALLS, "output": 10 * FILES * CALLS}
    return {"conversations": FILES, "compactions": 0, "cache_read": 0, "thinking": 0, **spent}


def test_kill_9_leaves_exact_totals_and_no_process(home, exact):
    for statements in (3, *random.Random(1).sample(range(4, FILES * CALLS // 6), sized(4, 19))):
        # This returns only when every worker has let go of the output, which it inherited.
        killed = subprocess.run([sys.executable, "-c", INDEX, str(statements)], capture_output=True, timeout=60)
        assert (killed.returncode, killed.stderr) == (-signal.SIGKILL, b"")
    assert home.json("report")["totals"] == exact


def test_a_killed_worker_is_an_error_and_not_a_hang(backlog):
    scans = scan_in_parallel(list(map(str, backlog)) * 100, 2)
    next(scans)
    multiprocessing.active_children()[0].kill()
    with pytest.raises(Problem, match="was stopped"):
        list(scans)


@pytest.mark.parametrize("damaged", [False, True])
def test_several_at_once_agree_and_show_no_lock_error(home, exact, damaged):
    if damaged:
        data_dir().mkdir(parents=True)
        (data_dir() / "ledger.db").write_bytes(b"junk" * 2000)
    runs = [subprocess.Popen([PROGRAM, "report", "--json"], stdout=-1, stderr=-1, text=True) for _ in range(5)]
    for output, errors in [run.communicate() for run in runs]:
        assert all("was damaged" in line for line in errors.splitlines()) and (damaged or not errors)
        assert json.loads(output)["totals"] == exact
    assert len(store.ledgers_set_aside()) == damaged


def spoil_calls(ledger):
    with closing(sqlite3.connect(ledger)) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'calls'")
    with open(ledger, "r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize(
    "spoil",
    [lambda path: path.write_bytes(b"junk" * 100), lambda path: os.truncate(path, 20_000), spoil_calls],
    ids=["junk", "cut", "one page"],
)
def test_a_damaged_ledger_is_set_aside_and_rebuilt(home, exact, spoil):
    home.json("report")
    spoil(data_dir() / "ledger.db")
    before, result = (data_dir() / "ledger.db").read_bytes(), home.run("report", "--json")
    [kept] = store.ledgers_set_aside()
    assert (json.loads(result.stdout)["totals"], kept.read_bytes()) == (exact, before)
    assert str(kept) in result.stderr and not home.run("report").stderr


async def test_the_dashboard_rebuilds_a_damaged_ledger_and_says_so(home, backlog):
    home.add(backlog[0])
    home.json("report")
    spoil_calls(data_dir() / "ledger.db")
    async with dashboard() as screen:
        await screen.press("slash")
        await screen.shows("1 conversation", "60 calls")
        await screen.until(lambda: any("was damaged" in notice.text for notice in screen.app.scene.notices))


@pytest.mark.parametrize("name", ["ledger.db", "texts.db"])
def test_one_from_a_newer_release_is_refused_untouched(home, name):
    with store.open_ledger(), store.open_texts():
        pass
    sql(data_dir() / name, "PRAGMA user_version = 99")
    before = (data_dir() / name).read_bytes()
    with pytest.raises(Problem, match="newer agytui"), store.open_ledger(), store.open_texts():
        pass
    result = home.run("report")
    assert ((data_dir() / name).read_bytes(), store.ledgers_set_aside()) == (before, set())
    assert ("newer agytui" in result.stderr) == result.exit_code == (name == "ledger.db")


@pytest.mark.parametrize(
    ("pragma", "cause"), [("max_page_count = 1", "the disk is full"), ("query_only = ON", "read-only")]
)
def test_a_write_that_fails_is_named_and_loses_nothing(home, exact, monkeypatch, pragma, cause):
    with monkeypatch.context() as patch:
        migrate = store.migrate
        patch.setattr(store, "migrate", lambda db, *rest: (migrate(db, *rest), db.execute(f"PRAGMA {pragma}")))
        result = home.run("report")
    assert result.exit_code == 1 and cause in result.stderr and str(data_dir()) in result.stderr
    assert home.json("report")["totals"] == exact and not store.ledgers_set_aside()
