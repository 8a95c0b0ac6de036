"""Turns one conversation file into rows for the ledger. Runs in worker processes, so it gives plain values."""

import time
from bisect import bisect_right
from typing import NamedTuple

from agytui.agy.walls import walls_of
from agytui.conversations.activity import activity
from agytui.conversations.database import Unreadable, signature
from agytui.conversations.model import Prompt
from agytui.conversations.reader import Reader
from agytui.formats import plural

Row = tuple[object, ...]


class About(NamedTuple):
    id: str
    parent: str
    title: str
    workspace: str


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
    calls: tuple[Row, ...] = ()
    compactions: tuple[Row, ...] = ()
    walls: tuple[Row, ...] = ()


def scan_file(path: str) -> Scan:
    before = signature(path)
    settled = before is None or before.settled
    try:
        read = Reader(path, outline=True).read()
    except Unreadable as error:
        return Scan(path, "", settled, str(error))  # a lock or a permission can go without the file changing
    fork, turns = read.forked_at, (-1, *read.turns)
    models = {call.step: call.model for call in read.calls} if read.compactions else {}
    damaged = f"{plural(read.damaged_rows, 'row')} could not be decoded; the rest is counted"
    return Scan(
        path,
        before.text if before and settled else "",
        settled,
        damaged if read.damaged_rows else "",
        About(read.id, read.parent, read.title, read.workspace),
        max((step.ended or step.at for step in read.steps), default=0),
        max((step.at for step in read.steps if isinstance(step, Prompt)), default=0),
        activity(read, time.time()).busy,
        tuple(
            (c.at, c.serial, c.step, c.kind, c.model, u.input, u.cache_read, u.output, u.thinking, c.context, c.limit,
             turns[bisect_right(turns, c.step) - 1], int(c.step <= fork))
            for c in read.calls
            for u in [c.usage]
        ),
        tuple(
            (c.at, c.step, c.before, c.after, c.silent, c.seconds, c.tokens, c.tokens_estimated,
             models.get(c.step) or (read.context.model if read.context else ""), c.step <= fork)
            for c in read.compactions
        ),
        tuple((wall.at, wall.model, wall.resets_at) for wall in walls_of(read)),
    )  # fmt: skip
