import json
import time

import pytest

from agytui.accounts import wording
from agytui.accounts.pool import PLAIN_AGY, load_accounts
from agytui.accounts.readings import Reading, load_reading, record_reading
from agytui.accounts.standing import Facts, bars, state, tightest
from agytui.agy.fields import moment
from agytui.agy.quota import Bucket, statusline_buckets, usage_buckets
from agytui.agy.walls import Wall, wall_in, walls_of
from agytui.conversations.reader import Reader
from agytui.formats import DAY, HOUR, bar, percent
from tests.rig.rows import Builder, usage
from tests.rig.shared import SHARED, needs_shared

NOW = 1_800_000_000
PRO = (
    Bucket("gemini-weekly", 0.8, NOW + 3 * DAY),
    Bucket("gemini-5h", 0.4, NOW + HOUR),
    Bucket("3p-weekly", 0.1, NOW + DAY),
    Bucket("gemini-argon-wtu-weekly", 0.9, NOW + 2 * DAY),
)


def shown(buckets, *walls, now=NOW, read_at=NOW, replies=None):
    return bars(Facts(load_accounts()[0], Reading(read_at, buckets=buckets), walls, replies or {}), now)


def figures(drawn):
    return {bar.label: wording.figure(bar) for bar in drawn}


@needs_shared
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("06-usage-1.5.14.json", "Gemini 5h 91%, Gemini week 97%, Claude 5h 100%, Claude week 100%, Argon week 100%"),
        ("usage-1.2.11-zero-and-disabled.json", "Gemini 5h 75%, Gemini week 10%, Claude 5h off, Claude week 0%"),
        ("usage-1.4.1-pro-argon.ndjson", "Gemini 5h 98%, Gemini week 98%, Claude 5h 97%, Claude week 96%, Argon week 98%"),  # noqa: E501
        ("usage-1.4.12-two-groups.json", "Gemini 5h 90%, Gemini week 60%, Claude 5h 84%, Claude week 50%"),
        ("usage-1.5.9-pro-argon-sliding-reset.json", "Gemini 5h 100%, Gemini week 100%, Claude 5h 100%, Claude week 34%, Argon week 100%"),  # noqa: E501
        ("usage-2026-08-weekly-only.json", "Gemini week 0%, Claude week 98%"),
        ("usage-2026-11-27-epoch-reset.json", "Gemini 5h 69%, Gemini week 91%, Claude 5h 100%, Claude week 67%"),
        ("usage-1.5.18-error-eligibility.json", ""),
    ],
)  # fmt: skip
def test_usage_captures_in_both_forms(name, expected):
    command = json.JSONDecoder().raw_decode((SHARED / "agy" / "captures" / name).read_text())[0].get("command", {})
    then = moment("2026-08-01T00:00:00Z")
    buckets = usage_buckets(command, then)
    as_status_line = {b["id"]: b for group in command.get("data", {}).get("groups", []) for b in group["buckets"]}
    assert statusline_buckets(as_status_line, then) == buckets
    assert ", ".join(map(" ".join, figures(shown(buckets, now=then, read_at=then)).items())) == expected


@needs_shared
@pytest.mark.parametrize(
    ("name", "line"),
    [("10-statusline-1.5.9.json", "Gemini week 80% left"), ("statusline-1.5.14-pro.json", "Gemini 5h 13% left")],
)
def test_status_line_captures(home, name, line):
    raw = (SHARED / "agy" / "captures" / name).read_bytes()
    assert home.statusline(raw).startswith(line)
    [account] = home.json("status")["accounts"]
    assert account["email"] == "user@example.com"
    assert {b["id"]: (b["remaining"], b["resets_at"]) for b in account["buckets"]} == {
        key: (b["remaining_fraction"], b["reset_time"]) for key, b in json.loads(raw)["quota"].items()
    }


def test_odd_shapes():
    quota = {
        "gemini-5h": {"remaining_amount": 0},
        "gemini-weekly": {"remaining_fraction": 1, "reset_time": "1970-01-01T00:00:00Z", "reset_in_seconds": -5},
        "3p-5h": {"remaining_fraction": 0.42, "disabled": True},
        "3p-weekly": {"remaining_fraction": 0, "reset_in_seconds": 60},
        "new-pool-monthly": {"remaining_fraction": "half"},
    }
    drawn = shown(statusline_buckets(quota, NOW))
    assert [(bar.label, wording.figure(bar), bar.blocked, bar.resets_at) for bar in drawn] == [
        ("Gemini 5h", "?", False, None),
        ("Gemini week", "100%", False, None),
        ("Claude 5h", "off", True, None),
        ("Claude week", "0%", True, NOW + 60),
        ("new-pool-monthly", "?", False, None),
    ]
    assert len({"".join(wording.drawn(bar, 5)) for bar in drawn}) == 4
    assert state(load_accounts()[0], drawn) == "limited"
    assert not any(bar.blocked for bar in shown(statusline_buckets(quota, NOW), now=NOW + 61))


def test_a_reading_says_nothing_past_its_reset():
    assert figures(shown(PRO, now=NOW + 2 * HOUR))["Gemini 5h"] == "?"


def test_only_exact_figures_look_empty_or_full():
    assert [percent(x) for x in (0, 0.001, 0.999, 1)] == ["0%", "<1%", "99%", "100%"]
    assert ["".join(bar(x, 4)) for x in (0, 0.001, 0.999, 1)] == ["░░░░", "█░░░", "███░", "████"]


def test_tightest_is_of_the_models_own_pool():
    models = ("Gemini 4 Argon (High)", "gemini-3.8-flash", "claude-opus-5-5", "")
    assert [tightest(shown(PRO), m).label for m in models] == ["Argon week", "Gemini 5h", "Claude week", "Claude week"]
    assert tightest(shown(PRO[:3]), models[0]).label == "Gemini 5h"


@pytest.mark.parametrize(
    ("wall", "label"),
    [
        (Wall(NOW, "gemini-3.8-flash", NOW + HOUR), "Gemini 5h"),
        (Wall(NOW, "gemini-3.8-flash", NOW + 2 * DAY), "Gemini week"),
        (Wall(NOW, "gemini-4-argon", NOW + HOUR), "Argon week"),
        (Wall(NOW, "claude-opus-5-5", None), "Claude week"),
    ],
)
def test_a_quota_error_overrides_its_bar_until_it_ends(wall, label):
    def blocked(**options):
        return [bar.label for bar in shown(PRO, wall, **options) if bar.blocked]

    assert blocked() == blocked(read_at=NOW + 5, now=NOW + 5) == blocked(replies={wall.model: NOW - 1}) == [label]
    assert blocked(replies={wall.model: NOW + 1}) == blocked(now=NOW + 3 * DAY) == []


@pytest.mark.parametrize(
    ("error", "wait"),
    [
        ("Individual quota reached. Resets in 127h44m31s.", 459_871),
        ("Individual quota reached. Resets in 56m33s.", 3393),
        ('{"reason":"QUOTA_EXHAUSTED","metadata":{"quotaResetDelay":"1h0m1.79s"}}', 3601),
        ('QUOTA_EXHAUSTED Resets in 1s "quotaResetTimeStamp": "2027-01-15T09:00:00Z"', 3600),
    ],
)
def test_reset_times(error, wait):
    assert wall_in(error, "", NOW).resets_at == NOW + wait


def test_only_a_spent_quota_is_a_wall(home, recorded):
    assert wall_in("RESOURCE_EXHAUSTED (code 429): Resource has been exhausted (e.g. check quota).", "", NOW) is None
    assert walls_of(Reader(str(recorded["retry"].path)).read()) == []
    home.add(recorded["wall"].path)
    [account] = home.json("status")["accounts"]
    [bucket] = account["buckets"]
    assert (account["state"], bucket["remaining"], bucket["blocked"]) == ("limited", 0, True)
    assert moment(bucket["resets_at"]) == pytest.approx(time.time() + 7987, abs=900)


def test_a_wall_stays_with_the_model_that_hit_it(home):
    built, error = Builder(home.root / "a.db"), "Individual quota reached. Resets in 1h0m0s."
    built.step(17, {24: {3: {2: error}, 5: 1}})
    built.generation({1: {21: "Claude Opus 5.5"}, 5: error})
    built.reply(usage(1), model="gemini-3.8-flash")
    assert [bucket["id"] for bucket in home.json("status")["accounts"][0]["buckets"]] == ["3p"]


def test_readings_merge():
    record_reading("main", Reading(NOW, "a@example.com", "Pro", PRO))
    record_reading("main", Reading(NOW + 20))
    record_reading("main", Reading(NOW + 30, buckets=(Bucket("gemini-5h", 0.7, NOW + HOUR),)))  # a second agy lags
    assert load_reading("main") == Reading(NOW, "a@example.com", "Pro", PRO)
    record_reading("main", Reading(NOW + 40, "b@example.com"))
    assert load_reading("main").buckets == ()


def blocked_after(*readings):
    """Each is the seconds after a short wall, whether agy was asked, and what is left of the five hours."""
    for after, asked, left in readings:
        buckets = (Bucket("gemini-weekly", 0.9), *([Bucket("gemini-5h", left)] if left else ()))
        stored = record_reading("main", Reading(1000 + after, buckets=buckets, sure_since=1000 + after if asked else 0))
    return any(bar.blocked for bar in bars(Facts(PLAIN_AGY, stored, (Wall(1000, "gemini-4-carbon", 9000),)), 2000))


@pytest.mark.parametrize(
    ("readings", "blocked"),
    [
        pytest.param([(60, True, 0.9)], False, id="asked"),
        pytest.param([(60, True, 0.9), (70, False, 0.9)], False, id="asked, then repeated"),
        pytest.param([(-9, False, 0.2), (700, False, 0.9)], False, id="a status line with news"),
        pytest.param([(60, False, 0.9)], True, id="a status line that may lag"),
        pytest.param([(-9, False, 0.2), (700, False, 0.2)], True, id="a status line that repeats itself"),
        pytest.param([(700, True, 0.01)], True, id="nearly nothing left"),
        pytest.param([(700, True, None)], True, id="without that window"),
        pytest.param([(-9, True, 1)], True, id="from before"),
    ],
)
def test_a_later_reading_with_quota_lifts_a_wall(readings, blocked):
    assert blocked_after(*readings) == blocked
