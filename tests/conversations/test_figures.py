import time

import pytest

from agytui.conversations.activity import activity
from agytui.conversations.gauge import cache_misses, gauge, total_usage
from agytui.conversations.model import Usage
from agytui.conversations.reader import Reader
from tests.rig.recordings import COMPACT_AT
from tests.rig.rows import Builder, usage


def read(path):
    return Reader(str(path)).read()


@pytest.fixture
def built(home):
    builder = Builder(home.root / "a.db")
    builder.prompt()
    return builder


@pytest.mark.parametrize("name", ["fix", "long", "loop", "wall", "retry", "awkward"])
def test_calls_are_what_the_model_billed(recorded, name):
    assert [call.usage for call in read(recorded[name].path).calls] == recorded[name].billed


def test_compactions_use_the_recorded_limit_and_the_summarys_own_cost(recorded):
    conversation = read(recorded["long"].path)
    costs = [call.usage.total for call in conversation.calls if call.kind == "summary"]
    assert conversation.context.limit == COMPACT_AT
    assert [found.tokens for found in conversation.compactions] == costs and len(costs) == 2
    assert all(found.after < 20_000 < 45_000 < found.before <= COMPACT_AT for found in conversation.compactions)
    assert [call.step for call in cache_misses(conversation)] == [5]
    assert sum(size for _, size in conversation.context.parts) == conversation.context.used


def test_first_call_counts_the_system_prompt(built):
    built.reply(usage(12_320), used=61)
    assert read(built.close()).context.used == 12_320


def test_title_checkpoint_is_not_a_compaction(built):
    built.reply(usage(100))
    built.step(23, {30: {4: "A Title", 9: 1}}, metadata={9: usage(46, output=5)})
    built.reply(usage(100))
    conversation = read(built.close())
    assert (conversation.title, conversation.compactions) == ("A Title", ())
    assert [call.kind for call in conversation.calls] == ["reply", "title", "reply"]


@pytest.mark.parametrize("start", [0, 1])
def test_silent_truncation(built, start):
    built.reply(usage(100), used=250_000)
    step = built.reply(usage(100), used=90_000, start=start, reason=2)
    [found] = read(built.close()).compactions
    assert (found.step, found.before, found.after, found.silent) == (step, 250_000, 90_000, True)


def test_unreported_summary_cost_is_marked_as_an_estimate(built):
    built.reply(usage(100), used=250_000)
    summary = built.step(23, {30: {5: "word" * 1000}})
    built.reply(usage(100), used=30_000, start=summary, reason=2)
    conversation = read(built.close())
    assert [(found.tokens, found.tokens_estimated) for found in conversation.compactions] == [(251_000, True)]
    assert total_usage(conversation.calls).input == 200


@pytest.mark.parametrize("stored", [usage(100), usage(170, output=20)], ids=["last attempt", "sum of attempts"])
def test_failed_attempts_cost_once(built, stored):
    built.reply(stored, attempts=[{2: usage(70), 3: "503"}, {2: usage(100)}])
    calls = read(built.close()).calls
    assert [(call.kind, call.usage.input) for call in calls] == [("reply", 100), ("retry", 70)]


def test_a_prompt_that_doubles_is_not_taken_for_the_older_engine(built):
    built.reply(usage(12_000), used=60)
    built.reply(usage(13_000, 12_000), used=31_000)
    assert total_usage(read(built.close()).calls) == Usage(25_000, 12_000, 20, 0)


@pytest.mark.parametrize(
    ("model", "recorded_limit", "expected"),
    [
        ("x", 512_000, (512_000, False)),
        ("Gemini 3.1 Pro (High)", 0, (128_000, True)),
        ("claude-opus-5-5", 0, (840_000, True)),
    ],
)
def test_limit(built, model, recorded_limit, expected):
    built.reply(usage(1), limit=recorded_limit, model=model)
    measured = gauge(read(built.close()).context)
    assert (measured.limit, measured.limit_assumed) == expected


def test_calls_left(built):
    for used in (1, 190_000, 200_000, 210_000, 220_000):
        built.reply(usage(1), used=used)
    conversation = read(built.close())
    measured = gauge(conversation.context, conversation.calls)
    assert (measured.calls_left, measured.near) == (3, True)


def test_states(recorded, built):
    now = time.time()
    assert activity(read(recorded["fix"].path), now).state == "idle"
    assert activity(read(recorded["wall"].path), now).state == "failed"
    built.tool("run_command", {}, status=9)
    conversation = read(built.close())
    assert activity(conversation, now).state == "waiting"
    assert activity(conversation, now + 3600).state == "silent"
