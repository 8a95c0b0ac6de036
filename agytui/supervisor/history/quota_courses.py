"""How each quota bucket has gone over time, and when it was reset."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from agytui.accounts.reading_log import logged_readings
from agytui.accounts.readings import Reading
from agytui.accounts.standing import Bar, Facts, bars
from agytui.ledger.periods import Period
from agytui.ledger.queries import WALL_MEMORY

_RISE = 0.05
"""A smaller one is two agys that disagree."""


class Point(NamedTuple):
    at: float
    remaining: float
    resets_at: float | None


class Course(NamedTuple):
    account: str
    bar: Bar
    """As it stands now."""
    windows: list[list[Point]]
    """The readings between one reset and the next. Nothing is known of the time between two windows."""
    resets: list[float]

    @property
    def lowest(self) -> float:
        return min(point.remaining for window in self.windows for point in window)


def courses(accounts: Iterable[Facts], period: Period, now: float) -> list[Course]:
    found = []
    for facts in accounts:
        readings = [*logged_readings(facts.account.id, period.since - WALL_MEMORY), facts.reading]
        current = {bar.id: bar for bar in bars(facts, now)}
        by_bucket = _points(readings)
        for bucket in dict.fromkeys((*current, *by_bucket)):
            windows, resets = _windows(by_bucket.get(bucket, []), now)
            if inside := [part for window in windows if (part := _within(window, period))]:
                resets = [at for at in resets if period.since <= at < period.until]
                found.append(Course(facts.account.name, current.get(bucket, Bar(bucket, None, None)), inside, resets))
    return found


def _points(readings: Iterable[Reading]) -> dict[str, list[Point]]:
    points: defaultdict[str, dict[float, Point]] = defaultdict(dict)
    for reading in readings:
        for bucket in reading.buckets:
            if bucket.remaining is not None:
                points[bucket.id][reading.at] = Point(reading.at, bucket.remaining, bucket.resets_at)
    return {bucket: sorted(by_time.values()) for bucket, by_time in points.items()}


def _windows(points: Sequence[Point], now: float) -> tuple[list[list[Point]], list[float]]:
    windows: list[list[Point]] = []
    resets: list[float] = []
    for point in points:
        reset = _reset_between(windows[-1][-1], point) if windows else None
        if reset:
            resets.append(reset)
        if reset or not windows:
            windows.append([])
        windows[-1].append(point)
    if points and (reset := _reset_between(points[-1], Point(now, points[-1].remaining, None))):
        resets.append(reset)
    return windows, resets


def _reset_between(before: Point, after: Point) -> float | None:
    """An untouched bucket's reset time slides along with the clock, and resets nothing."""
    due = before.resets_at
    if due and before.at < due <= after.at and before.remaining < 1 and after.resets_at != due:
        return due
    return after.at if after.remaining > before.remaining + _RISE else None


def _within(window: Sequence[Point], period: Period) -> list[Point]:
    """A level that was read before the period, and again later, held at its start."""
    inside = [point for point in window if period.since <= point.at < period.until]
    earlier = [point for point in window if point.at < period.since]
    carried = [earlier[-1]._replace(at=period.since)] if earlier and len(earlier) < len(window) else []
    return carried + inside
