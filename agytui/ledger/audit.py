"""The figures that published audits of agy give, for one's own history. None of them is text or a path."""

import math
import sqlite3
import statistics
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from agytui.ledger.periods import Period
from agytui.ledger.reports import GROUPS, TOPMOST, WITHIN, totals_by


class Spread(Struct):
    """Nearest-rank percentiles. None where there is nothing to measure."""

    p50: int | None
    p90: int | None
    max: int | None


class Limit(Struct):
    model: str | None
    limit: int | None
    calls: int
    largest_context: int | None


class Compactions(Struct):
    count: int
    before: Spread
    after: Spread
    median_stall: float | None
    longest_stall: float | None


class Truncations(Struct):
    count: int
    tokens_dropped: int


class Cache(Struct):
    uncached_input: int
    misses: int
    miss_input: int
    miss_share: float | None
    refill_input: int
    """Of the first call after each compaction or truncation, which has nothing cached."""
    refill_share: float | None


class Audit(Struct):
    calls: int
    prompt_size: Spread
    limits: list[Limit]
    compactions: Compactions
    truncations: Truncations
    cache: Cache


def audit(db: sqlite3.Connection, period: Period) -> Audit:
    return _audits(db, period, "''")[""]


def audit_by(db: sqlite3.Connection, group: str, period: Period) -> dict[str, Audit]:
    """In the order of `totals_by`."""
    audits = _audits(db, period, GROUPS[group])
    return {name: audits[name] for name in totals_by(db, group, period)}


def _audits(db: sqlite3.Connection, period: Period, key: str) -> dict[str, Audit]:
    def rows(columns: str, source: str, rest: str = "") -> Iterator[Any]:
        return db.execute(f"{TOPMOST} SELECT {key}, {columns} FROM {source} WHERE {WITHIN} {rest}", period)

    prompts: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
    for name, size in rows("input + cache_read", "calls", "AND kind = 'reply'"):
        prompts[name].append(size)
    limits: defaultdict[str, list[Limit]] = defaultdict(list)
    for name, model, limit, calls, largest in rows(
        "model, context_limit, count(*), max(context)", "calls", "AND kind = 'reply' GROUP BY 1, 2, 3"
    ):
        limits[name].append(Limit(model or None, limit or None, calls, largest or None))
    shrunk: defaultdict[tuple[str, int], list[tuple[int, int, float | None]]] = defaultdict(list)
    for name, silent, before, after, seconds in rows("silent, before, after, seconds", "compactions"):
        shrunk[name, silent].append((before, after, seconds))
    uncached = Counter[str](dict(rows("sum(input)", "calls", "GROUP BY 1")))
    cold = {
        (name, refill): (count, tokens)
        for name, refill, count, tokens in rows(
            "refill, count(*), sum(input)", "cold_calls JOIN calls USING (at, serial)", "GROUP BY 1, 2"
        )
    }

    def of(name: str) -> Audit:
        (misses, missed), (_, refilled), paid = cold.get((name, 0), (0, 0)), cold.get((name, 1), (0, 0)), uncached[name]
        return Audit(
            len(prompts[name]),
            _spread(prompts[name]),
            limits[name],
            _compactions(shrunk[name, 0]),
            Truncations(len(shrunk[name, 1]), sum(max(0, before - after) for before, after, _ in shrunk[name, 1])),
            Cache(paid, misses, missed, missed / paid if paid else None, refilled, refilled / paid if paid else None),
        )

    return {name: of(name) for name in {"", *uncached, *(name for name, _ in shrunk)}}


def _compactions(found: Sequence[tuple[int, int, float | None]]) -> Compactions:
    stalls = [seconds for _, _, seconds in found if seconds is not None]
    return Compactions(
        len(found),
        _spread([before for before, _, _ in found]),
        _spread([after for _, after, _ in found]),
        round(statistics.median(stalls), 3) if stalls else None,
        round(max(stalls), 3) if stalls else None,
    )


def _spread(values: Sequence[int]) -> Spread:
    ranked = sorted(values)
    return Spread(*(ranked[math.ceil(len(ranked) * part / 100) - 1] if ranked else None for part in (50, 90, 100)))
