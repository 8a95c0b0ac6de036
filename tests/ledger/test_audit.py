"""The audit and the turns beside a calculation that uses nothing of agytui's."""

import importlib.util
import json
import sqlite3
import statistics
import subprocess
import sys
from collections import Counter
from contextlib import closing

import pytest

from tests.history.writing import Writer, noon
from tests.rig.shared import SHARED, needs_shared

MAKER = SHARED / "tools" / "make_history.py"


def wire_reader():
    spec = importlib.util.spec_from_file_location("make_history", MAKER)
    maker = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(maker)

    def get(data, number, *deeper):
        """A field by its numbers: an integer or bytes, and 0 if it is absent."""
        raw = next((raw for found, raw in maker.fields(data or b"") if found == number), None)
        if raw is None:
            return 0
        tag, at = maker.read_varint(raw, 0)
        value, at = maker.read_varint(raw, at)
        value = raw[at:] if tag & 7 else value
        return get(value, *deeper) if deeper else value

    return get


def spread(values):
    values = sorted(values)
    rank = {name: -(-len(values) * part // 100) for name, part in (("p50", 50), ("p90", 90), ("max", 100))}
    return {name: values[position - 1] for name, position in rank.items()}


@needs_shared
def test_the_audit_equals_an_independent_calculation(home):
    subprocess.run([sys.executable, MAKER, home.root.parent, "--scale", "0.04", "--seed", "8"], check=True)
    get = wire_reader()
    prompts, before, after, stalls, limits, turns = [], [], [], [], Counter(), Counter()
    uncached, refills, turn = 0, 0, None
    for path in home.root.glob("*.db"):
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db:
            chats = [get(data, 1) for (data,) in db.execute("SELECT data FROM gen_metadata ORDER BY idx")]
            steps = db.execute("SELECT idx, step_type, metadata FROM steps ORDER BY idx").fetchall()
        for earlier, chat in zip([None, *chats], chats, strict=False):
            prompts.append(get(chat, 4, 2) + get(chat, 4, 5))
            limits[get(chat, 21).decode(), get(chat, 9, 10, 4)] += 1
            if get(chat, 9, 10, 2):
                before.append(get(earlier, 9, 10, 1))
                after.append(get(chat, 9, 10, 1))
                refills += get(chat, 4, 2)
        for index, kind, metadata in steps:
            turn = f"{path.stem}:{index}" if kind == 14 else turn
            uncached += get(metadata, 9, 2)
            turns[turn] += sum(get(metadata, 9, field) for field in (2, 3, 5))
            stalls += [get(metadata, 8, 1) - get(metadata, 1, 1)] * (kind == 23)

    audit = home.json("report", "--audit")["audit"]
    assert len(before) > 3
    assert (audit["calls"], audit["prompt_size"]) == (len(prompts), spread(prompts))
    assert {(row["model"], row["limit"]): row["calls"] for row in audit["limits"]} == limits
    assert audit["compactions"] == {
        "count": len(before),
        "before": spread(before),
        "after": spread(after),
        "median_stall": statistics.median(stalls),
        "longest_stall": max(stalls),
    }
    assert audit["truncations"] == {"count": 0, "tokens_dropped": 0}
    assert audit["cache"] == {
        "uncached_input": uncached,
        "misses": 0,
        "miss_input": 0,
        "miss_share": 0,
        "refill_input": refills,
        "refill_share": refills / uncached,
    }
    assert {row["key"]: row["total"] for row in home.json("report", "--by", "turn")["groups"]} == turns


@pytest.fixture
def eventful(home):
    with Writer(home.root / "abc.db", noon(3), workspace="/work/hush") as writer:
        writer.turn("A hush plan", 10_000)
        writer.answer(1_000, 10_000)
        writer.answer(12_000)  # a miss
        writer.answer(1_000, 12_000)
        writer.summary("hush", 13_000, seconds=60)
        writer.answer(5_000)
        writer.answer(4_000, 5_000)
        writer.answer(4_000, reason=2)  # a truncation
    (home.root / "hush.db").write_bytes(b"junk" * 100)


def test_misses_are_told_from_compactions_and_truncations(home, eventful):
    audit = home.json("report", "--audit")["audit"]
    assert audit["cache"] == {
        "uncached_input": 50_000,
        "misses": 1,
        "miss_input": 12_000,
        "miss_share": 0.24,
        "refill_input": 9_000,
        "refill_share": 0.18,
    }
    assert audit["truncations"] == {"count": 1, "tokens_dropped": 5_000}
    assert (audit["compactions"]["count"], audit["compactions"]["median_stall"]) == (1, 60)
    assert "24.0% (12,000) in 1 call" in home.run("report", "--audit").stdout


@pytest.mark.parametrize("by", [None, "day", "model", "project", "account", "conversation"])
@pytest.mark.parametrize("form", [None, "--json", "--csv"])
def test_the_audit_holds_no_text_or_path(home, eventful, by, form):
    result = home.run("report", "--audit", *filter(None, (by and f"--by={by}", form)))
    assert "not a SQLite database" in result.output and "256" in result.stdout
    assert not any(word in result.output for word in ("hush", "abc", ".gemini", "main"))


def test_an_empty_period_is_unknown_and_not_zero(home, eventful):
    audit = json.loads(home.run("report", "--audit", "--since", "today", "--json").stdout)["audit"]
    assert audit["prompt_size"]["p50"] is audit["compactions"]["median_stall"] is audit["cache"]["miss_share"] is None
    assert "Prompt size          none" in home.run("report", "--audit", "--since", "today").stdout
