"""Follows one conversation, and decides when another takes its place."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec.structs import replace

from agytui.conversations import database
from agytui.conversations.activity import activity
from agytui.conversations.model import Conversation, Reply
from agytui.conversations.reader import Reader
from agytui.ledger.scan import Scan, scan_file, scan_of
from agytui.supervisor.events import Emit, Viewed, ViewFailed
from agytui.supervisor.view import view_of
from agytui.supervisor.wake import Wake

_SECOND_LOOK = 0.05
_PULSE = 1.0
_READING_TIME = 10


class Follower:
    def __init__(self, emit: Emit) -> None:
        self.held = False
        """The person is reading further up, so the view stays where it is."""
        self.driving = False
        self.driven = ""
        """The file of the conversation that we drive, which agy may not have written yet."""
        self.opened = asyncio.Event()
        """Clear during the first read of a conversation."""
        self.opened.set()
        self._read_at: database.Signature | None = None
        """The file's, if it had settled when it was last read."""
        self._viewed: Viewed | None = None
        self._emit = emit
        self._reader: Reader | None = None
        self._picked_at = 0.0
        self._passed_over: Scan | None = None
        self._wake = Wake()
        self._thread = ThreadPoolExecutor(1)  # each thread that reads a long conversation keeps a heap of that size

    @property
    def path(self) -> str | None:
        return self._reader.path if self._reader else None

    @property
    def conversation(self) -> Conversation | None:
        return self._viewed.conversation if self._viewed else None

    def follow(self, path: str, *, picked: bool = False) -> None:
        """A conversation that the person `picked` stays until they start a turn in another."""
        self._picked_at, self._passed_over = time.time() if picked else 0, None
        if path != self.path:
            self._reader, self._viewed, self._read_at, self.held = Reader(path), None, None, False
            self.opened.clear()
            self._wake.set()

    def scanner(self) -> Callable[[str], Scan]:
        """`scan_file`, for another thread, that spares the followed file a second read."""
        followed, read_at = self.conversation, self._read_at

        def scan(path: str) -> Scan:
            if not followed or path != followed.path:
                return scan_file(path)
            # If we are behind, the scan is unsettled, and so is made again.
            stamp = read_at.text if read_at and read_at == database.signature(path) else ""
            return scan_of(followed, stamp, bool(stamp))

        return scan

    def touch(self) -> None:
        """The file has changed."""
        self._wake.set()

    def consider(self, changed: Scan) -> None:
        """Move to a conversation that has just been written, unless that would take the person from something."""
        if (
            changed.path == self.path
            or not changed.conversation
            or changed.conversation.parent
            or not changed.active_at
        ):
            return
        self._passed_over = changed
        self._reconsider()
        self._wake.set()

    def _reconsider(self) -> None:
        changed, now, current = self._passed_over, time.time(), self.conversation
        if changed and current:
            new_turn = changed.prompted_at > max(self._picked_at, current.steps[-1].at if current.steps else 0)
            unproven = current.writer is None and new_turn and current.path != self.driven
            if self.held or self.driving or (activity(current, now).busy and not unproven):
                return
            if not new_turn and (self._picked_at or not (changed.busy or changed.active_at > current.modified)):
                self._passed_over = None
                return
            if not new_turn and now - current.modified < _READING_TIME:
                return
        if changed and not self.driving:
            self.follow(changed.path)

    async def run(self) -> None:
        pause: float | None = None
        while True:
            woken = await self._wake.wait(pause)
            reader = self._reader
            pause = await self._read(woken)
            if reader is self._reader:
                self.opened.set()
            self._reconsider()
            pause = pause or (_PULSE if self._passed_over and not self.held else None)

    async def _read(self, woken: bool) -> float | None:
        """Gives the time after which to look again even if no file event comes."""
        reader = self._reader
        if reader is None:
            return None
        signature = database.signature(reader.path)
        unsettled = signature is not None and not signature.settled
        unchanged = not woken and signature is not None and signature == self._read_at
        try:
            viewed = await asyncio.wrap_future(self._thread.submit(_view, reader, self._viewed, unchanged))
        except database.Unreadable as error:
            if reader is self._reader and reader.path == self.driven and not (signature and signature.size):
                self._emit(view_of(Conversation(Path(reader.path).stem, reader.path)))
            elif reader is self._reader and not unsettled:
                self._viewed = None
                self._emit(ViewFailed(reader.path, str(error)))
            return _PULSE if signature else None
        if reader is self._reader:
            self._read_at = None if unsettled else signature
        if viewed and reader is self._reader:
            self._viewed = viewed
            self._emit(viewed)
        if unsettled:
            return _SECOND_LOOK if woken else _PULSE / 4
        # A run that dies writes nothing to say so.
        return _PULSE if self.conversation and activity(self.conversation, time.time()).busy else None


def _view(reader: Reader, viewed: Viewed | None, unchanged: bool) -> Viewed | None:
    """None if there is nothing new."""
    if viewed and unchanged and database.has_writer(reader.path) == viewed.conversation.writer:
        return None
    conversation = reader.read()
    if viewed and conversation == viewed.conversation:
        return None
    if viewed and _only_grew(viewed.conversation, conversation):
        return replace(viewed, conversation=conversation)
    return view_of(conversation)


def _only_grew(old: Conversation, new: Conversation) -> bool:
    """Most commits add words to an unfinished reply, and nothing is worked out from those."""
    writing = [step for step in (*old.steps[-1:], *new.steps[-1:]) if isinstance(step, Reply) and step.in_flight]
    return (
        len(writing) == 2
        and new.steps[:-1] == old.steps[:-1]
        and replace(new, steps=old.steps, modified=old.modified) == old
    )
