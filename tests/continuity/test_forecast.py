import random

import pytest

from agytui.accounts.readings import Reading
from agytui.accounts.standing import Bar
from agytui.agy.quota import Bucket
from agytui.continuity.planning.forecast import PastTurn, Setting, forecast
from agytui.continuity.planning.pace import stock
from agytui.continuity.planning.quota_cost import Rate, Spend, learn, levels
from agytui.formats import DAY, HOUR
from tests.benchmarks.planning import forecast_scores
from tests.rig.shared import needs_shared

T = 1_800_000_000
FIVE_HOURS = Bar("gemini-5h", 0.5, T + 5 * HOUR)


def high(history=(), **setting):
    return forecast(Setting(**{"opening": False, "context": 50_000, **setting}), history).high.total


@needs_shared
def test_the_range_holds_four_in_five_held_out_turns_and_beats_percentiles():
    *ours, (_, plain, plain_on_logs) = forecast_scores().values()
    for held, score, on_logs in ours:
        assert 0.75 <= held <= 0.85
        assert score < plain
        assert on_logs < plain_on_logs


def test_context_files_and_class_each_move_the_range():
    assert high(context=200_000) > high(files=20_000) > high() > high(task="edit")
    assert high(task="architecture") > high()


def test_it_follows_the_persons_own_turns_and_their_class():
    short, long = (PastTurn(calls, 1000, 500, False, 50_000, task=task) for calls, task in ((2, "file"), (80, "edit")))
    assert high([short] * 300, task="file") < 150_000
    assert high([long] * 300, task="edit") > 4_000_000


def test_the_range_is_ordered_and_never_below_the_first_request():
    rng = random.Random(4)
    for _ in range(200):
        history = [
            PastTurn(
                rng.randint(1, 300),
                rng.randrange(10**6),
                rng.randrange(10**5),
                rng.random() < 0.3,
                rng.randint(1, 10**6),
            )
            for _ in range(rng.randrange(30))
        ]
        context, added, files, limit = (rng.choice((0, rng.randrange(10**6))) for _ in range(4))
        found = forecast(Setting(not context, context, added, files, limit), history)
        assert context + added <= found.low.total <= found.typical.total + 2 <= found.high.total + 4
        assert all(min(usage.input, usage.cache_read, usage.output) >= 0 for usage in found[:3])


def readings(*points, resets_at=T + 5 * HOUR):
    return [Reading(T + at, buckets=(Bucket("gemini-5h", left, resets_at),)) for at, left in points]


def test_each_models_cost_is_learned_from_mixed_and_lagging_readings():
    rng, true = random.Random(1), {"flash": 0.02, "argon": 0.06}
    left, points, spends = 1.0, [(0, 1.0)], []
    for minute in range(1, 60):
        calls = [Spend(T + minute * 60 - 9, rng.choice(list(true)), rng.random() / 5) for _ in range(rng.randint(1, 3))]
        fall = sum(true[call.model] * call.dollars for call in calls)
        spends += calls
        points += (minute * 60, left - fall / 2), (minute * 60 + 5, left - fall)
        left -= fall
    rate = learn(FIVE_HOURS, levels(FIVE_HOURS, readings(*points)), spends)
    assert rate.learned
    assert {model: rate.of(model, 1) for model in true} == pytest.approx(true, rel=0.08)


def test_use_on_another_machine_is_not_taken_for_a_price():
    spends = [Spend(T + 7200 + n, "flash", 0.001) for n in range(9)]
    assert not learn(FIVE_HOURS, levels(FIVE_HOURS, readings((10, 0.99), (7300, 0.2))), spends).learned


def test_one_reading_is_enough_when_the_ledger_has_the_window():
    spends = [Spend(T + 60 * n, "flash", 0.5) for n in range(10)]
    assert learn(FIVE_HOURS, levels(FIVE_HOURS, readings((3600, 0.5))), spends).per_dollar == pytest.approx(0.1)


def test_a_reset_is_no_fall():
    log = readings((100, 0.9), (200, 0.8)) + readings((6 * HOUR, 0.7), resets_at=T + 10.9 * HOUR)
    assert [(level.left, level.opens) for level in levels(FIVE_HOURS, log)][-3:] == [
        (0.8, False),
        (1, True),
        (0.7, False),
    ]


def test_estimate_pace_and_run_out():
    history, learned = levels(FIVE_HOURS, readings((HOUR, 0.9), (1.5 * HOUR, 0.5))), Rate(0.1, True)
    since = [Spend(T + HOUR, "flash", 9), Spend(T + 1.8 * HOUR, "flash", 1)]
    found = stock(FIVE_HOURS, T + 1.5 * HOUR, history, since, learned, T + 2 * HOUR)
    assert found.estimated
    assert (found.left, found.pace.per_second * HOUR, found.pace.out_at - T) == pytest.approx((0.4, 0.5, 2.8 * HOUR))
    assert not stock(FIVE_HOURS, T + 1.5 * HOUR, history, since, Rate(0.1), T + 2 * HOUR).estimated
    assert stock(FIVE_HOURS, T + 1.5 * HOUR, history, [], learned, T + 4 * HOUR).pace is None
    assert stock(FIVE_HOURS, T, history, since, learned, T + 2 * HOUR).left > 0


def test_a_slow_week_lasts():
    week = Bar("gemini-weekly", 0.9, T + 4 * DAY)
    history = levels(week, [Reading(T, buckets=(Bucket(week.id, 0.9, week.resets_at),))])
    pace = stock(week, T, history, [], Rate(0.01), T).pace
    assert (pace.per_second * DAY, pace.out_at) == (pytest.approx(0.1 / 3, rel=0.01), None)
