"""Reads a conversation file, and on later reads only what can have changed."""

import sqlite3
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from google.protobuf.message import DecodeError

from agytui.conversations import database
from agytui.conversations import schema_pb2 as pb
from agytui.conversations.calls import Mark, decode_mark, is_blank, join_calls
from agytui.conversations.columns import DATA, HEAD, METADATA, PAYLOAD, UNFINISHED
from agytui.conversations.compactions import find_compactions
from agytui.conversations.folders import id_of
from agytui.conversations.generations import Generation, bare_context, decode_context, decode_generation
from agytui.conversations.model import (
    IN_FLIGHT,
    TITLE_LENGTH,
    Call,
    Checkpoint,
    Compaction,
    Context,
    Conversation,
    Failure,
    Prompt,
    Step,
    StepType,
)
from agytui.conversations.steps import decode_step
from agytui.system.files import path_from_uri
from agytui.text import clean, one_line

T = TypeVar("T")

_FORKS = (2, 6)
_TAIL = 4
_STEPS = f"SELECT {HEAD}, {PAYLOAD} FROM steps"
_MARKS = f"SELECT {HEAD}, {METADATA} FROM steps"
# Prompts, notes and local tools never call a model, and skipping them halves the pages that a scan reads.
_MAY_SPEND = "step_type NOT IN (5, 7, 8, 9, 14, 21, 25, 28, 90, 98, 101)"
_PROMPTS = f"SELECT idx FROM steps WHERE step_type = {StepType.PROMPT:d} ORDER BY idx"
_OUTLINE = f"""idx IN (
    SELECT idx FROM steps WHERE step_type IN (17, 23) UNION SELECT idx FROM steps WHERE {UNFINISHED}
    UNION SELECT max(idx) FROM steps
    UNION SELECT min(idx) FROM steps WHERE step_type = 14 UNION SELECT max(idx) FROM steps WHERE step_type = 14)"""


@dataclass
class _Rows:
    """What has been decoded so far, by row index."""

    trajectory: object
    steps: dict[int, Step]
    marks: dict[int, Mark]
    generations: dict[int, Generation]
    damaged: set[tuple[str, int]]
    blank: int = 0
    """How many finished calls have no size: no request is empty, so their figures are in fields that we do not know."""
    uncounted: bool = True
    """The marks or the generations have changed since the calls were worked out."""


class Reader:
    """Follows one file. With `outline`, it decodes only the steps that totals, the title and the state need,
    and leaves out what fills the context.
    """

    def __init__(self, path: str, *, outline: bool = False) -> None:
        self.path = path
        self._outline = outline
        self._rows: _Rows | None = None
        self._figures: tuple[tuple[Call, ...], tuple[Compaction, ...]] = ((), ())

    def read(self) -> Conversation:
        """Raises `database.Unreadable`."""
        signature, writer = database.signature(self.path), database.has_writer(self.path)
        try:
            return database.read(self.path, lambda db: self._read(db, signature.modified if signature else 0, writer))
        except DecodeError as error:
            raise database.Unreadable("unknown format: its rows cannot be decoded") from error

    def _read(self, db: sqlite3.Connection, modified: float, writer: bool | None) -> Conversation:
        old, self._rows = self._rows, None  # a read that fails half-way starts afresh
        trajectory = db.execute("SELECT trajectory_id FROM trajectory_meta").fetchone()
        current = old and old.trajectory == trajectory and not self._outline and _catch_up(db, old)
        rows = old if old and current else self._load(db, trajectory)
        if rows.uncounted:
            rows.uncounted = False
            generations = list(rows.generations.values())
            calls = _calls(rows, generations)
            rows.blank = sum(is_blank(generation, rows.marks) for generation in generations)
            self._figures = tuple(calls), tuple(find_compactions(generations, rows.marks, rows.steps.values(), calls))

        name = id_of(self.path)
        about = _newest(db, "trajectory_metadata_blob", pb.Trajectory.FromString) or pb.Trajectory()
        turn_end = _newest(db, "executor_metadata", pb.TurnEnd.FromString)
        steps = tuple(rows.steps.values())
        conversation = Conversation(
            id=name,
            path=self.path,
            title=_title(steps, about),
            workspace=_workspace(about),
            parent=clean(about.parent),
            forked_at=_forked_at(db, name),
            steps=steps,
            calls=self._figures[0],
            compactions=self._figures[1],
            context=bare_context(list(rows.generations.values())) if self._outline else newest_context(db),
            refusals=tuple((row.model, row.error) for row in rows.generations.values() if row.error),
            finished_at_step=turn_end.last_step if turn_end else -1,
            modified=modified,
            writer=writer,
            damaged_rows=len(rows.damaged) + rows.blank,
            turns=tuple(index for (index,) in db.execute(_PROMPTS)),
        )
        self._rows = rows
        return conversation

    def _load(self, db: sqlite3.Connection, trajectory: object) -> _Rows:
        rows = _Rows(trajectory, {}, {}, {}, set())
        _decode_rows(db, rows, _OUTLINE if self._outline else "1", "1", 0)
        return rows


def _catch_up(db: sqlite3.Connection, rows: _Rows) -> bool:
    """Decode the tail and the unfinished rows again. False if older rows have changed too, as after a rewind."""
    tail = max(0, next(reversed(rows.steps), 0) - _TAIL)
    before = rows.steps.get(tail)
    unfinished = ", ".join([str(step.index) for step in rows.steps.values() if step.status in IN_FLIGHT])
    recent = f"(idx >= {tail} OR idx IN ({unfinished}))"
    _decode_rows(db, rows, recent, recent, next(reversed(rows.generations), 0))
    stored = db.execute(
        "SELECT count(*), total((idx + 1) * status), (SELECT max(idx) FROM gen_metadata) FROM steps"
    ).fetchone()
    checksum = sum((step.index + 1) * step.status for step in rows.steps.values())
    whole: bool = stored == (len(rows.steps), checksum, next(reversed(rows.generations), None))
    return whole and (before is None or before.at == rows.steps[tail].at)


def _decode_rows(db: sqlite3.Connection, rows: _Rows, steps: str, marks: str, first_generation: int) -> None:
    for index, kind, status, blob in db.execute(f"{_STEPS} WHERE {steps} ORDER BY idx"):
        step = decode_step(index, kind, status, blob)
        if step != rows.steps.get(index):
            rows.steps[index] = step
    query = f"{_MARKS} WHERE idx IN (SELECT idx FROM steps WHERE {marks} AND {_MAY_SPEND}) ORDER BY idx"
    for index, kind, status, blob in db.execute(query):
        try:
            mark = decode_mark(kind, status, blob)
            rows.uncounted = rows.uncounted or mark != rows.marks.get(index)
            rows.marks[index] = mark
        except DecodeError:
            rows.damaged.add(("step", index))
    query = f"SELECT idx, {DATA} FROM gen_metadata WHERE idx >= ? ORDER BY idx"
    for index, blob in db.execute(query, (first_generation,)):
        try:
            generation = decode_generation(blob)
            rows.uncounted = rows.uncounted or generation != rows.generations.get(index)
            rows.generations[index] = generation
        except DecodeError:
            rows.damaged.add(("generation", index))


def _calls(rows: _Rows, generations: list[Generation]) -> list[Call]:
    try:
        calls = join_calls(generations, rows.marks, rows.steps)
    except DecodeError:  # a mark is decoded in full only when it is needed, so the damaged one is sought only now
        for index, mark in list(rows.marks.items()):
            try:
                pb.Metadata.FromString(mark.metadata)
            except DecodeError:
                del rows.marks[index]
                rows.damaged.add(("step", index))
        calls = join_calls(generations, rows.marks, rows.steps)
    if not calls and any(not (row.steps or row.model or row.error) for row in generations):
        raise database.Unreadable("unknown format: no token counts can be found in it; update agytui")
    return calls


def newest_context(db: sqlite3.Connection) -> Context | None:
    query = f"SELECT idx = (SELECT min(idx) FROM gen_metadata), {DATA} FROM gen_metadata ORDER BY idx DESC"
    for first, blob in db.execute(query):
        with suppress(DecodeError):
            if context := decode_context(blob, first=first):
                return context
    return None


def read_prompts(path: str, indexes: Iterable[int]) -> dict[int, Prompt]:
    """Those of these steps that are prompts. Raises `database.Unreadable`."""
    query = f"{_STEPS} WHERE idx IN ({', '.join(map(str, indexes))})"
    steps = (decode_step(*row) for row in database.read(path, lambda db: db.execute(query).fetchall()))
    return {step.index: step for step in steps if isinstance(step, Prompt)}


def parent_in(db: sqlite3.Connection) -> str | None:
    """Empty for a conversation that is nobody's subagent. None while agy has not written that yet."""
    about = _newest(db, "trajectory_metadata_blob", pb.Trajectory.FromString)
    return None if about is None else clean(about.parent)


def closing_failure(db: sqlite3.Connection) -> Failure | None:
    """The last step, if it is an error."""
    for row in db.execute(f"{_STEPS} WHERE idx = (SELECT max(idx) FROM steps) AND step_type = {StepType.FAILURE:d}"):
        if isinstance(step := decode_step(*row), Failure):
            return step
    return None


def _newest(db: sqlite3.Connection, table: str, decode: Callable[[bytes], T]) -> T | None:
    for (blob,) in db.execute(f"SELECT {DATA} FROM {table} ORDER BY rowid DESC LIMIT 1"):
        with suppress(DecodeError):
            return decode(blob)
    return None


def _forked_at(db: sqlite3.Connection, name: str) -> int:
    """A rewind leaves a reference too, but to the conversation itself."""
    for (blob,) in db.execute(f"SELECT {DATA} FROM parent_references ORDER BY idx DESC"):
        with suppress(DecodeError):
            reference = pb.Reference.FromString(blob)
            if reference.kind in _FORKS and clean(reference.conversation) != name:
                return reference.step
    return -1


def _title(steps: tuple[Step, ...], about: pb.Trajectory) -> str:
    named = (step.title for step in steps if isinstance(step, Checkpoint) and step.title)
    asked = (step.text for step in steps if isinstance(step, Prompt))
    return one_line(clean(about.subagent.role) or next(named, "") or next(asked, ""), TITLE_LENGTH)


def _workspace(about: pb.Trajectory) -> str:
    uri = next(filter(None, (*(workspace.uri for workspace in about.workspaces), *about.workspace_uris)), b"")
    path = clean(path_from_uri(uri.decode(errors="replace")))
    return path[:4096].replace("\n", "\N{SYMBOL FOR LINE FEED}").replace("\t", "\N{SYMBOL FOR HORIZONTAL TABULATION}")
