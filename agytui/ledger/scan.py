"""Turns one conversation file into rows for the ledger. Runs in worker processes, so it gives plain values."""

import math
import time
from bisect import bisect_left
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from agytui.agy.walls import walls_of
from agytui.conversations.activity import activity
from agytui.conversations.database import SETTLE_SECONDS, Unreadable, signature
from agytui.conversations.gauge import cache_misses, refills
from agytui.conversations.model import Conversation, Prompt
from agytui.conversations.reader import Reader
from agytui.formats import plural

Row = tuple[object, ...]

_SECOND_LOOK = 0.05


class About(NamedTuple):
    id: str
    parent: str
    title: str
    workspace: str
    model: str


class Scan(NamedTuple):
    path: str
    signature: str
    """Empty if the file is to be read again next time, changed or not."""
    settled: bool
    problem: str = ""
    conversation: About | None = None
    active_at: float = 0
    prompted_at: float = 0
    busy: bool = False
    state: str = "unreadable"
    calls: tuple[Row, ...] = ()
    cold_calls: tuple[Row, ...] = ()
    """Those that found nothing in the cache."""
    compactions: tuple[Row, ...] = ()
    walls: tuple[Row, ...] = ()


def scan_file(path: str) -> Scan:
    """A file that agy is just creating cannot be read for a moment, so it is given the time to settle."""
    deadline = time.monotonic() + 2 * SETTLE_SECONDS
    while not ((scan := _scan_now(path)).conversation or scan.settled) and time.monotonic() < deadline:
        time.sleep(_SECOND_LOOK)
    return scan


def _scan_now(path: str) -> Scan:
    before = signature(path)
    settled = before is None or before.settled
    try:
        read = Reader(path, outline=True).read()
    except Unreadable as error:
        return Scan(path, "", settled, str(error))  # a lock or a permission can go without the file changing
    return scan_of(read, before.text if before and settled else "", settled)


def scan_of(read: Conversation, stamp: str, settled: bool) -> Scan:
    doing, model = activity(read, time.time()), read.context.model if read.context else ""
    models = {call.step: call.model for call in read.calls} if read.compactions else {}
    damaged = f"{plural(read.damaged_rows, 'row')} could not be decoded; the rest is counted"
    return Scan(
        read.path,
        stamp,
        settled,
        damaged if read.damaged_rows else "",
        About(read.id, read.parent, read.title, read.workspace, model),
        max((step.ended or step.at for step in read.steps), default=0),
        max((step.at for step in read.steps if isinstance(step, Prompt)), default=0),
        doing.busy,
        doing.state,
        _call_rows(read),
        (
            *((call.at, call.serial, 0) for call in cache_misses(read)),
            *((call.at, call.serial, 1) for call in refills(read)),
        ),
        tuple(
            (c.at, c.step, c.before, c.after, c.silent, c.seconds, c.tokens, c.tokens_estimated,
             models.get(c.step) or model, c.step <= read.forked_at)
            for c in read.compactions
        ),
        tuple((wall.at, wall.model, wall.resets_at) for wall in walls_of(read)),
    )  # fmt: skip


def _call_rows(read: Conversation) -> tuple[Row, ...]:
    rows: list[Row] = []
    calls, fork, start = read.calls, read.forked_at, 0
    for turn, next_turn in pairwise((-1, *read.turns, math.inf)):
        end = bisect_left(calls, next_turn, start, key=attrgetter("step"))
        began = calls[start].at if start < end else 0
        rows += [
            (c.at, c.serial, c.step, c.kind, c.model, u.input, u.cache_read, u.output, u.thinking, c.context, c.limit,
             turn, began, 1 if c.step <= fork else 0)
            for c in calls[start:end]
            for u in [c.usage]
        ]  # fmt: skip
        start = end
    return tuple(rows)
