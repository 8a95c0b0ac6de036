"""Counts the parked tasks down, and says when one can go on."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from agytui.accounts import transfer
from agytui.accounts.pool import load_accounts
from agytui.continuity import parking
from agytui.continuity.parking import Parked
from agytui.conversations.database import Unreadable
from agytui.supervisor.complaint import Complaint
from agytui.supervisor.driving import recovery
from agytui.supervisor.events import Emit, QuotaBack, notice
from agytui.supervisor.wake import Wake

_LOOK_SECONDS = 30
"""A timer stops while the machine sleeps, and another agytui may take a task up."""


def is_due(task: Parked, now: float) -> bool:
    return task.resets_at is not None and now >= task.resets_at + recovery.AFTER_RESET


class ParkedWatch:
    def __init__(self, emit: Emit, changed: Callable[[], object]) -> None:
        self.tasks: list[Parked] = []
        self._changed = changed
        self._emit = emit
        self._wake = Wake()

    def reconsider(self) -> None:
        self._wake.set()

    async def run(self) -> None:
        complaint = Complaint(lambda said: self._emit(notice("warn", said)))
        while True:
            with complaint.catching():
                if (tasks := await asyncio.to_thread(open_tasks)) != self.tasks:
                    self.tasks = tasks
                    self._changed()
                for task in self.tasks:
                    if is_due(task, time.time()) and not task.announced and parking.claim(task, "announced"):
                        self._emit(QuotaBack(task))
            waits = (task.resets_at + recovery.AFTER_RESET - time.time() for task in self.tasks if task.resets_at)
            pause = min([_LOOK_SECONDS, *(wait for wait in waits if wait > 0)])
            await self._wake.wait(pause if self.tasks or complaint.standing else None)


def open_tasks() -> list[Parked]:
    """Those that the person has since gone on with in plain agy, or has deleted, are dropped."""
    for task in parking.parked_tasks():
        if task.conversation and _has_moved_on(task):
            parking.unpark(task.conversation, task.draft)
    return parking.parked_tasks()


def _has_moved_on(task: Parked) -> bool:
    paths = transfer.copies(task.conversation, load_accounts())
    with suppress(Unreadable):
        found = [transfer.progress_in(path) for path in paths]
        return not paths or any(it.is_past(transfer.Progress(task.turns or it.turns, task.at)) for it in found)
    return False
