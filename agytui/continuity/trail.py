"""How far the hook has followed a conversation, and the rows that have come since."""

import sqlite3
from contextlib import suppress
from typing import NamedTuple

from google.protobuf.message import DecodeError
from msgspec import Struct, field

from agytui.config.schema import Breakers
from agytui.continuity.breakers import Finding, Watch
from agytui.conversations import schema_pb2 as pb
from agytui.conversations.columns import HEAD, METADATA, PAYLOAD, UNFINISHED
from agytui.conversations.model import IN_FLIGHT, Checkpoint, Prompt, StepType
from agytui.conversations.steps import decode_step, seconds

_ROWS = f"SELECT {HEAD}, {METADATA}, {PAYLOAD} FROM steps"
_TURN = f"SELECT ifnull(max(idx), 0) FROM steps WHERE step_type = {StepType.PROMPT:d} AND NOT {UNFINISHED}"
_SUMMARIES = f"SELECT idx FROM steps WHERE step_type = {StepType.CHECKPOINT:d}"
_REPLIES = f"SELECT {METADATA} FROM steps WHERE step_type = {StepType.REPLY:d} AND idx < ?"


class Trail(Struct):
    last: int = -1
    last_at: float = 0
    """When the last step began. Another time in its place shows a rewind."""
    unfinished: list[int] = []
    summarised_at: float = 0
    """When the newest finished summary began."""
    watch: Watch = field(default_factory=Watch)


class News(NamedTuple):
    afresh: bool
    """The trail does not fit the file, or is new. The rows are then the newest turn and every summary."""
    spent_before: int
    rows: list[tuple[int, int, int, bytes, bytes]]


def fetch(db: sqlite3.Connection, trail: Trail) -> News:
    last = db.execute(f"SELECT {METADATA} FROM steps WHERE idx = ?", (trail.last,)).fetchone()
    if last and _began(last[0]) == trail.last_at:
        again = ", ".join(map(str, trail.unfinished))
        wanted = f"idx IN (SELECT idx FROM steps WHERE idx > ? UNION SELECT idx FROM steps WHERE idx IN ({again}))"
        return News(False, 0, db.execute(f"{_ROWS} WHERE {wanted} ORDER BY idx", (trail.last,)).fetchall())
    (turn,) = db.execute(_TURN).fetchone()
    wanted = f"idx IN (SELECT idx FROM steps WHERE idx >= ? UNION {_SUMMARIES})"
    spent = sum(_cost(metadata) for (metadata,) in db.execute(_REPLIES, (turn,)))
    return News(True, spent, db.execute(f"{_ROWS} WHERE {wanted} ORDER BY idx", (turn,)).fetchall())


def follow(trail: Trail, news: News, limits: Breakers) -> Finding | None:
    """Move the trail over the new rows. Gives the first trip among them that no later prompt has cleared."""
    trail.watch.spent += news.spent_before
    trail.unfinished, trip = [], None
    for index, kind, status, metadata, payload in news.rows:
        if index > trail.last:
            trail.last, trail.last_at = index, _began(metadata)
        if status in IN_FLIGHT:
            trail.unfinished.append(index)
            continue
        step = decode_step(index, kind, status, payload)
        found = trail.watch.take(step, _cost(metadata), limits)
        trip = trip or found
        if isinstance(step, Prompt):
            trail.unfinished, trip = [], None  # what a run that died left behind never finishes
        elif isinstance(step, Checkpoint) and step.usable:
            trail.summarised_at = step.at
    return trip


def _began(metadata: bytes) -> float:
    with suppress(DecodeError):
        return seconds(pb.Stamp.FromString(metadata).created)
    return 0


def _cost(metadata: bytes) -> int:
    with suppress(DecodeError):
        usage = pb.Metadata.FromString(metadata).usage
        return usage.input + usage.cache_read + usage.output
    return 0
