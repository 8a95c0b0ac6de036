"""The figures behind the plots."""

import time

from agytui.accounts.pool import Account
from agytui.accounts.readings import Reading, record_reading
from agytui.accounts.standing import Facts
from agytui.agy.quota import Bucket
from agytui.conversations.model import Usage
from agytui.formats import HOUR
from agytui.ledger.periods import ALL_TIME, Period
from agytui.ledger.reports import Slice
from agytui.supervisor.history import spending
from agytui.supervisor.history.quota_courses import courses
from tests.history.writing import noon

START = 1_700_000_000


def course(readings, period=ALL_TIME):
    for hour, left, resets in readings:
        latest = record_reading(
            "main", Reading(START + hour * HOUR, buckets=(Bucket("x", left, START + resets * HOUR),))
        )
    [found] = courses([Facts(Account("main", "main"), latest)], period, START + 20 * HOUR)
    levels = [[point.remaining for point in window] for window in found.windows]
    return levels, [(at - START) / HOUR for at in found.resets]


def test_a_reset_is_placed_when_it_was_due_and_a_sliding_one_is_none():
    readings = (0, 1, 5), (6, 0.9, 11), (7, 0.4, 11), (13, 0.3, 17), (14, None, 17)
    assert course(readings) == ([[1, 0.9, 0.4], [0.3]], [11, 17])


def test_an_early_reset_shows_as_a_rise_and_a_level_carries_into_the_period():
    readings = (0, 0.5, 99), (4, 0.2, 99), (6, 1, 120)
    assert course(readings, Period(START + 2 * HOUR)) == ([[0.5, 0.2], [1]], [6])


def test_a_timeline_loses_no_token_however_it_is_squeezed():
    slices = [Slice(int(noon(day)), f"model {day % 9}", "", "main", Usage(day, 100, 10, 4)) for day in range(400)]
    for span, days in (("Yesterday", [1]), ("7 days", range(7)), ("All", range(400))):
        period, inside = spending.period_of(span, time.time()), [slices[day] for day in days]
        for split in spending.SPLITS:
            drawn = spending.timeline(inside, period, split, {}, cache=False, room=18)
            assert sum(map(sum, drawn.series.values())) == sum(day + 10 for day in days)
            assert len(drawn.labels) <= 18 and len(drawn.series) <= 7
    assert drawn.unit == "23 days"
