"""Periods, turns and CSV."""

import csv
import io
import time
from datetime import datetime

import pytest

from tests.history.writing import Writer, noon


@pytest.fixture
def new_york(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
        time.tzset()
        yield
    time.tzset()


def turns(home, *arguments):
    return home.json("report", "--by", "turn", *arguments)["groups"]


def test_days_are_local_even_when_the_clocks_change(home, new_york):
    moments = {1: "2026-10-31T23:59:59.9986-04:00", 10: "2026-11-01T00:00-04:00", 100: "2026-11-01T23:30-05:00"}
    for spent, moment in {**moments, 1000: "2026-11-02T00:00-05:00"}.items():
        with Writer(home.root / f"{spent}.db", datetime.fromisoformat(moment).timestamp()) as writer:
            writer.answer(spent)

    def by(group):
        return {row["key"]: row["input"] for row in home.json("report", "--by", group)["groups"]}

    def within(since, until):
        return home.json("report", "--since", since, "--until", until)["totals"]["input"]

    assert by("day") == {"2026-10-31": 1, "2026-11-01": 110, "2026-11-02": 1000}
    assert (by("week"), by("month")) == ({"2026-10-26": 111, "2026-11-02": 1000}, {"2026-10": 1, "2026-11": 1110})
    assert within("2026-11-01", "2026-11-01") == within("20261101", "2026-11-02 00:00") == 110
    assert within("2026-11-01T04:00Z", "2026-11-01t23:00") == 10


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--since today --until yesterday", "--since must be before --until"),
        ("--until 9999-12-31", "is not a time"),
        ("--since 0001-01-01", "is not a time"),
        ("--until soon", "is not a time"),
        ("--json --csv", "one of --json and --csv"),
        ("--audit --by turn", "cannot be split by turn"),
    ],
)
def test_a_wrong_option_is_named(home, arguments, cause):
    result = home.run("report", *arguments.split())
    assert result.exit_code == 2 and cause in result.stderr


def test_yesterdays_most_expensive_turn_comes_first(home):
    for name, days_ago, costs in (("old", 2, [9000]), ("wanted", 1, [100, 700, 300]), ("new", 0, [8000])):
        with Writer(home.root / f"{name}.db", noon(days_ago)) as writer:
            for cost in costs:
                writer.turn(f"Spend {cost}", cost)
    lines = home.run("report", "--by", "turn", "--since", "yesterday", "--until", "yesterday").stdout.splitlines()
    assert [line.split()[2:6] for line in lines[2:5]] == [
        ["wanted", "Spend", f"{n}", f"{n + 10}"] for n in (700, 300, 100)
    ]


def test_a_turns_parts_add_up_to_the_totals(home):
    with Writer(home.root / "top.db", noon(1)) as top:
        top.turn("First", 1)
        top.now += 60
        second = top.prompt("Second")
        top.answer(100, 2_000, output=30, thinking=20, failed=5_000)
        for name, parent in (("child", "top"), ("grandchild", "child")):
            with Writer(home.root / f"{name}.db", top.now + 1, parent) as child:
                child.turn("Look.", 290)
        top.summary("Short.", 70_000)
        top.answer(7, output=0)
        top.turn("Third", 2)
    rows, totals = turns(home), home.json("report")["totals"]
    parts = {"input": 107, "cache_read": 2_000, "answer": 10, "thinking": 20, "retries": 5_000, "subagents": 600}
    assert rows[0] == rows[0] | {**parts, "compaction": 70_000, "step": second, "prompt": "Second", "calls": 2}
    assert sum(row["total"] for row in rows) == totals["input"] + totals["cache_read"] + totals["output"]
    assert [row["prompt"] for row in rows] == ["Second", "Third", "First"]


def test_an_unreported_compaction_is_marked_as_an_estimate(home):
    with Writer(home.root / "a.db") as writer:
        writer.turn("Go.", 200_000)
        writer.summary("x" * 4_000)
        writer.answer(100)
    assert [(row["compaction"], row["estimated"]) for row in turns(home)] == [(201_000, 201_000)]
    assert home.run("report", "--by", "turn").stdout.splitlines()[1].split()[4::7] == ["~401K", "~201K"]


def test_a_turn_that_was_rewound_stays_apart_from_its_successor(home):
    writer = Writer(home.root / "a.db")
    writer.turn("Regretted", 500)
    turns(home)
    writer.db.executescript("DELETE FROM steps; DELETE FROM gen_metadata; UPDATE trajectory_meta SET trajectory_id = 2")
    writer.turn("Better", 100)
    writer.close()
    assert [(row["prompt"], row["input"]) for row in turns(home)] == [(None, 500), ("Better", 100)]


@pytest.mark.parametrize("title", ["=1+1", "+cmd", "-2", "@SUM(A1)", '说明, "quoted"'])
def test_csv_keeps_text_as_text(home, title):
    with Writer(home.root / "a.db") as writer:
        writer.turn(title)
    for by in ("conversation", "turn"):
        text = home.run("report", "--by", by, "--csv").stdout
        [row] = csv.DictReader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC)
        assert (row["title"], row["input"]) == (title if title[0] == "说" else f"'{title}", 100)
