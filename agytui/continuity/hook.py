"""One run of the hook: a checkpoint before a turn, the breakers, and a note after a compaction.

It acts first and remembers last, so a run that is killed at any moment leaves its work to the next one.
"""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from agytui import records
from agytui.agy import hook_call
from agytui.agy.hook_call import Invocation
from agytui.continuity import hook_memory
from agytui.continuity.breakers import Finding
from agytui.continuity.hook_memory import Memory
from agytui.continuity.trail import News, Trail, fetch, follow
from agytui.conversations import database, folders
from agytui.errors import Problem

if TYPE_CHECKING:
    from agytui.accounts.pool import Account

_CATCH_UP_PAUSES = (0.01, 0.03, 0.06)
_SAVING_SECONDS = 15
_KEYRING_SECONDS = 2
_WAY_ON = "Send any prompt to go on, or say what to try instead. To undo its edits, review the trip in agytui."


def respond(call: Invocation, answer: Callable[[str], None]) -> None:
    path, driven = _conversation_file(call), os.environ.get(hook_call.DRIVEN) == "1"
    if driven and not (path and _automated(path)):
        return
    with hook_memory.locked(call.conversation) as file:
        memory = hook_memory.recall(file)
        memory.configure(starts_turn=call.starts_turn)
        trip = _catch_up(memory, path, call.steps)
        trail = memory.trail
        # At a turn's first call, a trip is an earlier turn's, even if the new prompt has not reached the file.
        if trip and memory.limits.enabled and not (driven or call.starts_turn):
            answer(_stop(call, trip, saved=memory.saved_at >= trip.step))
            # The trail stays short of the trip, so every run finds it again until a prompt clears it.
            memory.trail, memory.saved_at = hook_memory.recall(file).trail, trail.last
        else:
            if not driven and memory.saved_at < (trail.last if call.starts_turn else trail.watch.turn.step):
                _save(call, "before a turn in agy")
                memory.saved_at = trail.last
                hook_memory.forget_old(file.parent)
            if path and trail.summarised_at != memory.grounded_at and trail.summarised_at:
                if memory.limits.reground and (note := _note(path)):
                    records.save(file, memory)  # on a full disk this fails, or every call would get the note
                    answer(hook_call.inject(note))
                memory.grounded_at = trail.summarised_at
        records.save(file, memory)


def _conversation_file(call: Invocation) -> str | None:
    """In the folder that agy names. Failing that, the newest copy under any account."""
    found = folders.copies(call.conversation, [call.gemini_dir] if call.gemini_dir else [])
    found = found or folders.copies(call.conversation, (account.gemini_dir for account in _accounts()))
    return str(found[0]) if found else None


def _accounts() -> tuple["Account", ...]:
    from agytui.accounts.pool import PLAIN_AGY, load_accounts

    try:
        return load_accounts()
    except Problem:  # the dashboard names the cause
        return (PLAIN_AGY,)


def _automated(path: str) -> bool:
    from agytui.accounts.pool import account_of

    account = account_of(path, _accounts())
    return bool(account and account.automation)


def _catch_up(memory: Memory, path: str | None, steps: int) -> Finding | None:
    news = News(False, 0, [])
    for pause in (*_CATCH_UP_PAUSES, 0) if path else ():
        with suppress(database.Unreadable):
            news = database.read(str(path), lambda db: fetch(db, memory.trail))
        if max((row[0] for row in news.rows), default=memory.trail.last) + 1 >= steps:
            break
        time.sleep(pause)
    if news.afresh:
        memory.saved_at = Memory().saved_at if memory.trail.last >= 0 else memory.saved_at
        memory.trail = Trail()
    return follow(memory.trail, news, memory.limits) if news.rows else None


def _save(call: Invocation, reason: str) -> str:
    """Gives a sentence on how it went. A workspace that takes too long is left, so that agy can go on."""
    from agytui.accounts.secrets import mask_secrets
    from agytui.config.loading import current_config
    from agytui.continuity.trips import save

    if current_config().checkpoints.enabled:
        mask_secrets(_accounts(), _KEYRING_SECONDS)
    said: list[str] = []

    def work() -> None:
        for workspace in call.workspaces:
            with suppress(Exception):  # a thread would print it
                said.append(save(workspace, reason, call.conversation))

    saving = threading.Thread(target=work, daemon=True)
    saving.start()
    saving.join(_SAVING_SECONDS)
    return " ".join(said)


def _stop(call: Invocation, trip: Finding, *, saved: bool) -> str:
    from agytui.continuity.trips import reason, spend

    parts = f"agytui stopped this turn: {trip.evidence}.", spend(trip), "" if saved else _save(call, reason(trip))
    return hook_call.stop(" ".join((*filter(None, parts), _WAY_ON)))


def _note(path: str) -> str:
    from agytui.continuity.regrounding import note
    from agytui.conversations.reader import Reader

    return note(Reader(path).read())
