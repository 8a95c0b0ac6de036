import os
import sqlite3
import time
from contextlib import closing

import pytest

from agytui.ledger import indexer
from agytui.ledger.migrations import MIGRATIONS, migrate
from agytui.ledger.scan import scan_file
from agytui.paths import data_dir
from tests.rig.rows import Builder, encode, usage


def tokens(home):
    totals = home.json("report")["totals"]
    return {key: totals[key] for key in ("input", "cache_read", "output", "thinking")}


def by_conversation(home):
    return {row["key"]: row["input"] for row in home.json("report", "--by", "conversation")["groups"]}


def test_copies_count_once_without_response_ids(home, recorded):
    source = recorded["long"]
    home.add(source.path)
    home.add(source.path, "copy")
    home.add(source.path, root=home.gemini / "antigravity-acp" / "conversations")
    assert tokens(home) == source.totals
    totals = home.json("report")["totals"]
    assert (totals["calls"], totals["compactions"]) == (source.replies, 2)


def test_equal_calls_in_the_same_second_are_both_counted(home):
    for name, started, response in (
        ("a", 1.8e9, "x"),
        ("b", 1.8e9, "y"),
        ("c", 1.8e9 + 0.1, None),
        ("d", 1.8e9 + 0.2, None),
    ):
        built = Builder(home.root / f"{name}.db", started)
        built.reply(usage(100, response_id=response))
        built.close()
    assert tokens(home)["input"] == 400


@pytest.mark.parametrize("fork_first", [True, False])
def test_a_fork_owns_only_its_own_calls(home, tmp_path, fork_first):
    for name in ("parent", "fork"):
        built = Builder(tmp_path / f"{name}.db", 1.8e9)
        built.prompt()
        shared = built.reply(usage(100, response_id="shared"))
        if name == "fork":
            built.reply(usage(5, response_id="own"))
            built.db.execute("INSERT INTO parent_references VALUES (0, ?)", (encode({2: shared, 5: 2, 6: "parent"}),))
        built.close()
    for name in ("fork", "parent") if fork_first else ("parent", "fork"):
        home.add(tmp_path / f"{name}.db")
        home.json("report")
    assert by_conversation(home) == {"parent": 100, "fork": 5}


def test_spent_tokens_survive_a_rewind_and_a_deletion(home):
    built = Builder(home.root / "a.db")
    built.prompt("my secret plan")
    built.reply(usage(100))
    built.reply(usage(20))
    assert tokens(home)["input"] == 120
    built.db.executescript(
        "DELETE FROM steps WHERE idx = 2; DELETE FROM gen_metadata WHERE idx = 1;"
        "UPDATE trajectory_meta SET trajectory_id = 'second'"
    )
    built.reply(usage(3))
    assert tokens(home)["input"] == 123
    built.close().unlink()
    assert tokens(home)["input"] == 123
    assert b"secret" not in b"".join(path.read_bytes() for path in data_dir().glob("ledger.db*"))


def test_a_reply_seen_before_its_generation_counts_once(home):
    built = Builder(home.root / "a.db")
    index = built.step(15, {20: {}}, metadata={9: usage(100)})
    assert tokens(home)["input"] == 100
    built.generation({1: {4: usage(100), 9: {10: {1: 500}}, 19: "late"}, 2: bytes([index])})
    assert [(row["key"], row["calls"], row["input"]) for row in home.json("report", "--by", "model")["groups"]] == [
        ("late", 1, 100)
    ]


def test_a_subagent_adds_to_its_parents_cost_but_not_its_context(home):
    for name, parent, spent in (("top", None, 100), ("child", "top", 20), ("grandchild", "child", 3)):
        built = Builder(home.root / f"{name}.db", parent=parent)
        built.reply(usage(spent, response_id=name), used=spent * 10)
        built.close()
    shown = home.json("show", "top")
    assert (shown["subagent_tokens"]["input"], shown["context"]["used"]) == (23, 1000)
    assert by_conversation(home) == {"top": 123}


def test_only_changed_files_are_read_again(home, recorded, monkeypatch):
    home.add(recorded["fix"].path)
    changed = home.add(recorded["long"].path)
    home.json("report")
    os.utime(changed, (time.time() - 30,) * 2)
    scanned, scan_file = [], indexer.scan_file
    monkeypatch.setattr(indexer, "scan_file", lambda path: scanned.append(path) or scan_file(path))
    home.json("report")
    assert scanned == [str(changed)]


def test_it_is_private(home):
    home.statusline({"email": "a@example.com"})
    home.json("report")
    assert {path.stat().st_mode & 0o077 for path in (data_dir(), *data_dir().rglob("*"))} == {0}


def test_migrations_keep_rows_and_are_all_or_nothing(home, recorded):
    home.add(recorded["fix"].path)
    home.json("report")
    with closing(sqlite3.connect(data_dir() / "ledger.db", isolation_level=None)) as db:
        with pytest.raises(sqlite3.OperationalError):
            migrate(db, "ledger", (*MIGRATIONS, "DELETE FROM calls; nonsense"))
        migrate(db, "ledger", (*MIGRATIONS, "ALTER TABLE calls ADD COLUMN extra"))
        assert db.execute("SELECT count(*), count(extra) FROM calls").fetchone() == (8, 0)
        assert db.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS) + 1,)


def test_a_file_that_is_still_being_created_is_waited_for(home, monkeypatch):
    def agy_goes_on(_seconds):
        path.unlink()
        built = Builder(path)
        built.reply(usage(7))
        built.close()

    home.root.mkdir(parents=True)
    (path := home.root / "new.db").touch()
    monkeypatch.setattr("time.sleep", agy_goes_on)
    scan = scan_file(str(path))
    assert (scan.problem, len(scan.calls)) == ("", 1)
