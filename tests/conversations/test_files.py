"""Reading never changes agy's files or gets in its way."""

import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import pytest

from agytui.conversations.activity import activity, running_summary
from agytui.conversations.database import Unreadable
from agytui.conversations.model import Status
from agytui.conversations.reader import Reader
from tests.rig.home import snapshot
from tests.rig.rows import Builder, sql, usage
from tests.rig.shared import PROJECT

WRITER = """
import sys, pathlib
from tests.rig.rows import Builder, usage
built = Builder(pathlib.Path(sys.argv[1]))
built.prompt(); built.reply(usage(100)); built.step(23, {30: {}}, status=2)
for line in iter(lambda: print(flush=True) or input(), "close"):
    exec(line)
built.close()
"""


@contextmanager
def agy_writing(path):
    """Another process, since locks are between processes."""
    with subprocess.Popen([sys.executable, "-c", WRITER, path], cwd=PROJECT, stdin=-1, stdout=-1, text=True) as writer:

        def tell(line):
            print(line, file=writer.stdin, flush=True)
            writer.stdout.readline()

        writer.tell = tell
        writer.stdout.readline()
        try:
            yield writer
        finally:
            writer.kill()


def test_closed_file_gets_no_side_files(home, recorded):
    path = home.add(recorded["fix"].path, "odd name #1?%41 完")
    before = snapshot(home.root)
    assert len(Reader(str(path)).read().calls) == 8
    assert snapshot(home.root) == before and len(before) == 1


def test_live_file_is_read_from_the_wal_and_closes_cleanly(home):
    path = home.root / "a.db"
    with agy_writing(path) as agy:
        before = snapshot(home.root)
        conversation = Reader(str(path)).read()
        assert activity(conversation, time.time()).state == "compacting"
        assert snapshot(home.root) == before
        agy.tell("close")
        agy.wait()
    assert os.listdir(home.root) == ["a.db"]


@pytest.mark.parametrize("keep_shm", [True, False])
def test_run_that_died(home, keep_shm):
    path = home.root / "a.db"
    with agy_writing(path):
        pass
    if not keep_shm:
        os.remove(f"{path}-shm")
    before = snapshot(home.root)
    conversation = Reader(str(path)).read()
    assert len(conversation.steps) == 3
    assert snapshot(home.root) == before
    assert activity(conversation, time.time() + 3600).state == ("died" if keep_shm else "silent")
    assert (running_summary(conversation) is None) == keep_shm


def test_reads_during_opens_and_closes_never_fail_a_write_or_tear(home):
    path = home.root / "a.db"
    with agy_writing(path) as agy:
        churn = "[(built.db.close(), setattr(built, 'db', __import__('sqlite3').connect(built.path, isolation_level=None)), built.prompt()) for _ in range(300)]"  # noqa: E501
        print(churn + "\nclose", file=agy.stdin, flush=True)
        reader, counts = Reader(str(path)), []
        while agy.poll() is None:
            try:
                steps = reader.read().steps
            except Unreadable:
                continue
            assert [step.index for step in steps] == list(range(len(steps)))
            counts.append(len(steps))
        assert agy.returncode == 0
    assert counts == sorted(counts) and len(reader.read().steps) == 303


def test_locked_file_is_named(home):
    path = home.root / "a.db"
    with agy_writing(path) as agy:
        agy.tell("built.db.execute('PRAGMA locking_mode = EXCLUSIVE'); built.prompt()")
        with pytest.raises(Unreadable, match="locked by another program"):
            Reader(str(path)).read()


def test_bad_files_are_named_while_the_rest_counts(home, recorded):
    good = home.add(recorded["fix"].path)
    (home.root / "empty.db").touch()
    (home.root / "cut.db").write_bytes(good.read_bytes()[:20_000])
    (home.root / "text.db").write_text("hello " * 100)
    (home.root / "folder.db").mkdir()
    (home.root / "old.pb").write_bytes(b"\0")
    sql(home.root / "other.db", "CREATE TABLE notes (text)", "INSERT INTO notes VALUES (1)")
    sql(home.add(good, "newer"), "PRAGMA user_version = 2")
    sql(home.add(good, "row"), "UPDATE gen_metadata SET data = x'ffff' WHERE idx = 1")
    report = home.json("report")
    assert {os.path.basename(entry["path"]): entry["reason"] for entry in report["skipped"]} == {
        "cut.db": "truncated or damaged database",
        "empty.db": "empty file (0 bytes)",
        "folder.db": "not a file",
        "newer.db": "unknown format: version 2 is newer than this agytui; update agytui",
        "other.db": "unknown format: no such table: trajectory_meta",
        "row.db": "1 row could not be decoded; the rest is counted",
        "text.db": "not a SQLite database",
    }
    assert report["totals"]["calls"] == 8


def test_catching_up_equals_reading_afresh(home):
    built = Builder(home.root / "a.db")
    reader = Reader(str(built.path))

    def check():
        assert reader.read() == Reader(str(built.path)).read()
        return reader.read()

    built.prompt()
    job = built.tool("run_command", {"CommandLine": "serve"}, status=2)
    for _ in range(12):
        built.reply(usage(100))
        check()
    built.db.execute("UPDATE steps SET status = 6 WHERE idx = ?", (job,))
    assert check().steps[job].status == Status.CANCELED
    built.db.execute("UPDATE steps SET status = 5 WHERE idx = 2")
    assert check().steps[2].status == Status.CLEARED
    for new_trajectory, replies in ((False, 0), (False, 12), (False, 12), (True, 1)):
        built.db.executescript("DELETE FROM steps WHERE idx > 2; DELETE FROM gen_metadata WHERE idx > 0")
        if new_trajectory:
            built.db.execute("UPDATE trajectory_meta SET trajectory_id = 'second'")
        for _ in range(replies):
            built.reply(usage(7))
        assert len(check().calls) == 1 + replies


def test_no_connection_stays_open(home, recorded):
    path = home.add(recorded["fix"].path)
    reader = Reader(str(path))
    reader.read()
    with closing(sqlite3.connect(path, timeout=0)) as db:
        assert db.execute("PRAGMA journal_mode = DELETE").fetchone() == ("delete",)
