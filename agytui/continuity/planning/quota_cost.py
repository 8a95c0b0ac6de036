"""What a model's tokens take from a bucket, learned from the calls that were made between two readings."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from agytui.accounts.readings import Reading
from agytui.accounts.standing import Bar
from agytui.formats import DAY, HOUR, MINUTE

WINDOW_SECONDS = {"5h": 5 * HOUR, "week": 7 * DAY, "month": 30 * DAY}
_GUESSED_DOLLARS = {"5h": 25, "week": 100, "month": 400}
"""Google publishes no size for a bucket. These stand in until the readings show it."""
_EVIDENCE = 0.01
"""How much of a bucket has to be seen going before its size, or a model's own cost, is believed."""
_CLOSE_SECONDS = 30 * MINUTE
_FAR_CALLS, _FAR_DOUBT = 5, 25
_ROUNDS = 20


class Spend(NamedTuple):
    at: float
    model: str
    """Its key."""
    dollars: float


class Level(NamedTuple):
    at: float
    left: float
    opens: bool = False
    """A window began here, so the level did not fall to this."""


class Rate(NamedTuple):
    per_dollar: float
    learned: bool = False
    factors: Mapping[str, float] = {}
    """By model: what it costs beyond its list price."""

    def of(self, model: str, dollars: float) -> float:
        """The part of the bucket that this takes."""
        return dollars * self.per_dollar * self.factors.get(model, 1)


class _Fall(NamedTuple):
    size: float
    dollars: dict[str, float]
    calls: int
    seconds: float


def levels(bar: Bar, readings: Sequence[Reading]) -> list[Level]:
    """Each change in a bucket, with the start of each window that has a known end."""
    found: list[Level] = []
    length, ends = WINDOW_SECONDS.get(bar.window), None
    for reading in readings:
        bucket = next((bucket for bucket in reading.buckets if bucket.id == bar.id), None)
        if bucket is None or bucket.remaining is None or bucket.disabled:
            continue
        last, left = found[-1] if found else None, bucket.remaining
        renewed = last is None or left > last.left or (ends is not None and last.left < 1 and reading.at >= ends)
        opened = bucket.resets_at - length if bucket.resets_at and length else None
        if left < 1 and opened and opened < reading.at and (renewed or (last and last.left == 1)):
            found += Level(max(opened - MINUTE, last.at if last else 0), 1, True), Level(reading.at, left)
        elif renewed or (last and left < last.left):
            found.append(Level(reading.at, left, renewed))
        ends = bucket.resets_at
    return found


def learn(bar: Bar, history: Sequence[Level], spends: Sequence[Spend], known_since: float = 0) -> Rate:
    """`spends` are the calls on the bucket's pool, oldest first, and complete from `known_since`."""
    guess = Rate(1 / _GUESSED_DOLLARS.get(bar.window, _GUESSED_DOLLARS["week"]))
    falls = list(_falls([level for level in history if level.at >= known_since], spends))
    close = [fall for fall in falls if fall.seconds <= _CLOSE_SECONDS]
    # Over a long gap, the account may have been used on another machine, which would look like a very high price.
    plausible = close + [
        fall
        for fall in falls
        if fall.seconds > _CLOSE_SECONDS
        and fall.calls >= _FAR_CALLS
        and fall.size <= _FAR_DOUBT * guess.of("", sum(fall.dollars.values()))
    ]
    for evidence in (close, plausible):
        if sum(fall.size for fall in evidence) >= _EVIDENCE:
            return _fit(evidence)
    return guess


def _falls(history: Sequence[Level], spends: Sequence[Spend]) -> Iterator[_Fall]:
    times = [spend.at for spend in spends]
    held: _Fall | None = None
    for before, after in pairwise(history):
        calls = spends[bisect_right(times, before.at) : bisect_right(times, after.at)]
        size, seconds = before.left - after.left, after.at - before.at
        measured = not after.opens and after.left > 0  # an empty bucket hides how much more was asked of it
        if held and measured and not calls and seconds <= _CLOSE_SECONDS / 6:  # a reading can lag behind its call
            held = held._replace(size=held.size + size)
            continue
        if held:
            yield held
        dollars: dict[str, float] = defaultdict(float)
        for spend in calls:
            dollars[spend.model] += spend.dollars
        held = _Fall(size, dollars, len(calls), seconds) if measured and any(dollars.values()) else None
    if held:
        yield held


def _fit(falls: Sequence[_Fall]) -> Rate:
    """Each fall is shared out among its models by their costs so far, which are then worked out again."""
    merged: dict[object, _Fall] = {}
    for number, fall in enumerate(falls):  # those of one model alone need no sharing out
        key = next(iter(fall.dollars)) if len(fall.dollars) == 1 else number
        if same := merged.get(key):
            fall = fall._replace(
                size=fall.size + same.size, dollars={m: d + same.dollars[m] for m, d in fall.dollars.items()}
            )
        merged[key] = fall
    spent: dict[str, float] = defaultdict(float)
    for fall in merged.values():
        for model, dollars in fall.dollars.items():
            spent[model] += dollars
    rate = Rate(sum(fall.size for fall in falls) / sum(spent.values()), True)
    for _ in range(_ROUNDS):
        taken: dict[str, float] = defaultdict(float)
        for fall in merged.values():
            parts = {model: rate.of(model, dollars) for model, dollars in fall.dollars.items()}
            whole = sum(parts.values())
            for model, part in parts.items():
                taken[model] += fall.size * part / whole
        doubt = _EVIDENCE / 2
        rate = rate._replace(factors={m: (taken[m] + doubt) / (rate.per_dollar * spent[m] + doubt) for m in spent})
    return rate
