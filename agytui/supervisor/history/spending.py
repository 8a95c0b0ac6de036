"""Tokens over time and in groups, for the plots."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple

from agytui import formats
from agytui.ledger.periods import ALL_TIME, Period, days
from agytui.ledger.reports import Slice

Split = Literal["kind", "model", "project", "account"]
SPLITS: tuple[Split, ...] = ("kind", "model", "project", "account")
SPANS = {"Today": (0, 0), "Yesterday": (1, 1), "7 days": (6, 0), "30 days": (29, 0), "All": None}
"""The first and the last day, counted back from today."""
OTHERS = "others"
_SERIES = 6


class Timeline(NamedTuple):
    unit: str
    """What a bar stands for."""
    labels: list[str]
    series: dict[str, list[int]]


def period_of(span: str, now: float) -> Period:
    back, today = SPANS[span], date.fromtimestamp(now)
    return days(today - timedelta(back[0]), today - timedelta(back[1])) if back else ALL_TIME


def parts(spent: Slice, split: Split, accounts: Mapping[str, str], *, cache: bool) -> dict[str, int]:
    usage = spent.usage
    if split == "kind":
        cached = {"cache_read": usage.cache_read} if cache else {}
        return {**cached, "input": usage.input, "answer": usage.output - usage.thinking, "thinking": usage.thinking}
    if split == "project":
        name = formats.short_path(spent.project) or "(no workspace)"
    else:
        name = accounts.get(spent.account, spent.account) if split == "account" else spent.model or "(unknown)"
    return {name: usage.total if cache else usage.total - usage.cache_read}


def ranking(slices: Sequence[Slice], split: Split, accounts: Mapping[str, str], *, cache: bool) -> dict[str, int]:
    """Largest first."""
    totals = Counter[str]()
    for spent in slices:
        totals.update(parts(spent, split, accounts, cache=cache))
    return dict(totals.most_common())


def timeline(
    slices: Sequence[Slice], period: Period, split: Split, accounts: Mapping[str, str], *, cache: bool, room: int
) -> Timeline:
    """By local hour for a day, else by local day, or by as many days as leaves at most `room` bars."""
    first = date.fromtimestamp(period.since if math.isfinite(period.since) else min(spent.at for spent in slices))
    last = date.fromtimestamp(period.until - 1 if math.isfinite(period.until) else max(spent.at for spent in slices))
    hourly = first == last
    length = 24 if hourly else (last - first).days + 1
    step = math.ceil(length / max(1, room))
    starts = range(0, length, step)
    form = "%a %d" if length <= 7 else "%d %b" if length <= 365 else "%b %Y"
    labels = [f"{start:02}:00" if hourly else f"{first + timedelta(start):{form}}" for start in starts]
    bars: defaultdict[str, list[int]] = defaultdict(lambda: [0] * len(starts))
    for spent in slices:
        local = datetime.fromtimestamp(spent.at)
        bar = (local.hour if hourly else (local.date() - first).days) // step
        for name, tokens in parts(spent, split, accounts, cache=cache).items():
            bars[name][bar] += tokens
    names = list(bars) if split == "kind" else sorted(bars, key=lambda name: -sum(bars[name]))
    series = {name: bars[name] for name in names[:_SERIES]}
    if rest := [bars[name] for name in names[_SERIES:]]:
        series[OTHERS] = [sum(column) for column in zip(*rest, strict=True)]
    unit = "hour" if hourly else "day"
    return Timeline(unit if step == 1 else formats.plural(step, unit), labels, series)
