"""Restore, undo and finish. Each is previewed, saves the workspace first, and writes down its plan before it acts."""

import time
from collections.abc import Set
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from agytui import formats
from agytui.config.loading import current_config
from agytui.config.schema import Checkpoints
from agytui.continuity.checkpoints.applying import Applier, remove_drafts
from agytui.continuity.checkpoints.capturing import Capture, capture
from agytui.continuity.checkpoints.model import Checkpoint, Journal, Plan, shown
from agytui.continuity.checkpoints.planning import Planner
from agytui.continuity.checkpoints.saving import record
from agytui.continuity.checkpoints.scanning import MEGABYTE
from agytui.continuity.checkpoints.store import Store
from agytui.errors import Problem

UNDO, FINISH = "undo", "finish"
"""Goals that are not a checkpoint's id."""


class Stale(Problem):
    """The workspace has changed since the preview, in these paths. `plan` is the new preview."""

    def __init__(self, plan: Plan, paths: set[bytes]) -> None:
        others = f" and {formats.plural(len(paths) - 1, 'other')}" if len(paths) > 1 else ""
        super().__init__(f"{shown(min(paths))}{others} changed after the preview, so nothing was restored.")
        self.plan = plan
        self.paths = paths


class Restored(Struct, frozen=True):
    plan: Plan
    """What was done."""
    saved: Checkpoint | None = None
    """The workspace as it was just before. None if there was nothing to do."""
    missed: dict[bytes, str] = {}


def last_restore(workspace: Path) -> Journal | None:
    """The one that can be undone. If it is not `done`, it was interrupted."""
    store = Store(workspace)
    if (journal := store.journal()) and not journal.done:
        with store.locked():  # it may be running still, in another process
            journal = store.journal()
    return journal if journal and not journal.plan.empty else None


def preview(workspace: Path, goal: str) -> Plan:
    """`goal` is the start of a checkpoint's id, `UNDO` or `FINISH`."""
    store = Store(workspace)
    _aim(store, goal)
    with store.locked():
        return _plan(store, goal, current_config().checkpoints)[1]


def restore(workspace: Path, goal: str, seen: Plan | None = None, restless: Set[bytes] = frozenset()) -> Restored:
    """Raises `Stale` if it would do other than the preview `seen`, save in paths that are known to keep changing."""
    store, limits = Store(workspace), current_config().checkpoints
    _aim(store, goal)
    with store.locked():
        earlier = store.journal()
        if earlier and not earlier.done:
            remove_drafts(store.root, earlier.plan)
        captured, plan = _plan(store, goal, limits)
        if seen and (moved := _disagreements(plan, seen) - restless):
            raise Stale(plan, moved)
        if plan.empty:
            if earlier and not earlier.done and goal in (UNDO, FINISH):
                _note(store, replace(earlier, plan=earlier.plan if goal == FINISH else plan, done=True))
            return Restored(plan)

        with store.blobs() as read_blob:
            for blob in plan.blobs:  # both the way there and the way back are whole
                read_blob(blob)
            saved = record(store, captured, store.checkpoints(), f"before {plan.title}", "")
            journal = earlier if earlier and goal == FINISH else Journal(plan, time.time(), saved.id)
            _note(store, journal)
            applier = Applier(store.root, read_blob, limits.max_file_mb * MEGABYTE)
            try:
                done = applier.apply(plan)
                _note(store, replace(journal, plan=journal.plan if goal == FINISH else done, done=True))
            except OSError as error:
                raise Problem(f"The restore stopped: {error.strerror}. It can be finished or undone.") from error
        return Restored(done, saved, applier.missed)


def _aim(store: Store, goal: str) -> Checkpoint | Journal:
    if goal not in (UNDO, FINISH):
        return store.find(goal)
    journal = store.journal()
    if not journal or journal.plan.empty or (goal == FINISH and journal.done):
        raise Problem("There is no restore to undo." if goal == UNDO else "There is no interrupted restore to finish.")
    return journal


def _plan(store: Store, goal: str, limits: Checkpoints) -> tuple[Capture, Plan]:
    """What was ignored at the other end stays so: a `.gitignore` that came or went exposes nothing."""
    aim = _aim(store, goal)
    other_end = aim if isinstance(aim, Checkpoint) else store.find(aim.saved)
    captured = capture(store, limits, store.notes(other_end.tree).ignored)
    planner = Planner(store, captured.tree, limits.max_file_mb * MEGABYTE)
    if isinstance(aim, Checkpoint):
        return captured, planner.back_to(aim)
    return captured, planner.undo(aim.plan) if goal == UNDO else planner.finish(aim.plan)


def _disagreements(plan: Plan, seen: Plan) -> set[bytes]:
    folders = (plan.made.keys() ^ seen.made.keys()) | (plan.removed.keys() ^ seen.removed.keys())
    return folders | {change.path for change in set(plan.changes) ^ set(seen.changes)}


def _note(store: Store, journal: Journal) -> None:
    store.write("journal", msgspec.msgpack.encode(journal))
