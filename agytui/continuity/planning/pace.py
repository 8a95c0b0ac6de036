"""A bucket as it probably stands now, how fast it is going, and when it would run out."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from agytui.accounts.standing import Bar
from agytui.continuity.planning.quota_cost import Level, Rate, Spend
from agytui.formats import DAY, HOUR, MINUTE

Work = Literal["reasoning", "fast", "background"]

_NEARLY_EMPTY = 0.001
"""Only agy can say that a bucket is spent."""
_SPANS = {True: (10 * MINUTE, HOUR), False: (6 * HOUR, 2 * DAY)}
"""The shortest and the longest time that a pace is taken over, by whether the window is five hours."""


class Pace(NamedTuple):
    per_second: float
    out_at: float | None
    """None if it lasts until its reset."""


class Stock(NamedTuple):
    bar: Bar
    left: float | None
    """The reading, less what has been spent since."""
    rate: Rate
    pace: Pace | None = None
    used: Mapping[Work, float] = {}
    """The part of the bucket that each kind of work has taken in this window."""

    @property
    def estimated(self) -> bool:
        return self.rate.learned and self.left != self.bar.remaining


def stock(bar: Bar, read_at: float, history: Sequence[Level], spends: Sequence[Spend], rate: Rate, now: float) -> Stock:
    if bar.blocked or bar.remaining is None:
        return Stock(bar, 0 if bar.blocked else None, rate)
    since = sum(rate.of(spend.model, spend.dollars) for spend in spends if spend.at > read_at) if rate.learned else 0
    left = max(bar.remaining - since, min(bar.remaining, _NEARLY_EMPTY))
    # With no way to tell what has gone since, the pace is the one at the reading.
    return Stock(bar, left, rate, _pace(bar, history, left, now if rate.learned else read_at, now))


def _pace(bar: Bar, history: Sequence[Level], left: float, at: float, now: float) -> Pace | None:
    shortest, longest = _SPANS[bar.window == "5h"]
    opened = max((number for number, level in enumerate(history) if level.opens), default=0)
    old_enough = [level for level in history[opened:] if at - level.at >= shortest]
    if not old_enough or now - at > longest:
        return None
    start = next((level for level in old_enough if at - level.at <= longest), old_enough[-1])
    per_second = (start.left - left) / (at - start.at)
    if per_second <= 0:
        return None
    out_at = max(now, at + left / per_second)
    return Pace(per_second, None if bar.resets_at and out_at >= bar.resets_at else out_at)
