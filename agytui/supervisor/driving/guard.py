"""Learns of a trip while its turn still runs: one that we drive, and one that we only watch."""

import asyncio
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from agytui.agy.stream import Stream
from agytui.config.loading import current_config
from agytui.config.schema import Breakers
from agytui.continuity import trips
from agytui.continuity.breakers import Finding, Watch, findings
from agytui.conversations import database
from agytui.conversations.marks import failure_mark
from agytui.conversations.model import Conversation, Prompt, Tool
from agytui.conversations.reader import Reader
from agytui.supervisor.events import Happening, Viewed
from agytui.supervisor.wake import Wake

_PULSE = 0.25
_SUBAGENT_PULSE = 1.0
_SECOND_LOOK = 0.03
_FRESH_SECONDS = 60


class Guard:
    """Stands by one driven turn.

    The file has all that the rules need, but can be behind. ACP's stream has commands with their exit codes, so a
    repeated failure is caught there first. It abridges other results, print mode's has no exit codes at all, and
    neither has a subagent's steps.
    """

    def __init__(
        self, stream: Stream, path: Callable[[], Path | None], after: int, subagents: Callable[[], Iterable[str]]
    ) -> None:
        """`after` is the last step stored before this turn. Trips up to there have been dealt with."""
        self.trip: Finding | None = None
        self.in_subagent = False
        self._stream = stream
        self._path = path
        self._after = after
        self._subagents = subagents
        self._limits = current_config().breakers
        self._watch = Watch()
        self._taken: set[int] = set()
        self._files: dict[str, _File] = {}
        self._began = time.time()
        self._subagents_due = time.monotonic() + _SUBAGENT_PULSE
        self._news = Wake()

    def streamed(self) -> None:
        """Call it on every update of the stream."""
        for step in self._stream.steps:
            if step.index not in self._taken and not step.in_flight:
                self._taken.add(step.index)
                self._news.set()
                if isinstance(step, Tool) and step.exit_code is not None:
                    step = replace(step, failure_mark=failure_mark(step))
                if isinstance(step, Prompt | Tool):
                    found = self._watch.take(step, 0, self._limits)
                    self.trip = self.trip or found

    async def tripped(self) -> Finding:
        """Returns when the turn should stop, and otherwise runs until it is cancelled."""
        pause = _PULSE
        while True:
            pause = _SECOND_LOOK if await self._news.wait(pause) else min(_PULSE, pause * 2)
            if self._limits.enabled:
                stored = None if self.trip else await asyncio.to_thread(self._stored_trip)
                if trip := stored or self.trip:
                    self.trip = trip
                    return trip

    async def report(self) -> str:
        """What tripped and at what cost. Ask once the turn has stopped, when the file has caught up."""
        assert self.trip
        if self.in_subagent:
            return f"in a subagent, {self.trip.evidence}. {trips.spend(self.trip)}"
        stored = await asyncio.to_thread(self._own_trip)
        return f"{stored.evidence}. {trips.spend(stored)}" if stored else f"{self.trip.evidence}."

    def _stored_trip(self) -> Finding | None:
        return self._own_trip() or self._subagent_trip()

    def _own_trip(self) -> Finding | None:
        path = self._path()
        return next((trip for trip in self._trips_in(str(path)) if trip.step > self._after), None) if path else None

    def _subagent_trip(self) -> Finding | None:
        if time.monotonic() >= self._subagents_due:
            began, paths = time.thread_time(), self._subagents()
            # Among thousands of conversations, the search is held to a hundredth of a core.
            self._subagents_due = time.monotonic() + max(_SUBAGENT_PULSE, 100 * (time.thread_time() - began))
            for path in paths:
                if trip := next((trip for trip in self._trips_in(path) if trip.at >= self._began), None):
                    self.in_subagent = True
                    return trip
        return None

    def _trips_in(self, path: str) -> list[Finding]:
        if path not in self._files:
            self._files[path] = _File(path)
        return self._files[path].standing_trips(self._limits)


class _File:
    """A conversation's file, which is read again only when it can have changed."""

    def __init__(self, path: str) -> None:
        self._reader = Reader(path)
        self._read_at: database.Signature | None = None
        self._trips: list[Finding] = []

    def standing_trips(self, limits: Breakers) -> list[Finding]:
        written = database.signature(self._reader.path)
        if written and written != self._read_at:
            self._read_at = written if written.settled else None
            with suppress(database.Unreadable):
                read = self._reader.read()
                self._trips = [trip for trip in findings(read, limits) if trips.stands(trip, read)]
        return self._trips


class Alarm:
    """Tells once of each trip in a watched turn, and not of one that was over before the person looked."""

    def __init__(self) -> None:
        self._happenings: tuple[Happening, ...] = ()
        self._told: set[tuple[str, float]] = set()

    def raised(self, viewed: Viewed, now: float) -> Finding | None:
        if viewed.happenings == self._happenings:  # a trip is one of them
            return None
        self._happenings, conversation = viewed.happenings, viewed.conversation
        trip = latest_trip(conversation)
        if not (trip and is_fresh(trip, conversation, now)) or (conversation.id, trip.at) in self._told:
            return None
        self._told.add((conversation.id, trip.at))
        return trip


def latest_trip(conversation: Conversation) -> Finding | None:
    return next(reversed(findings(conversation, current_config().breakers)), None)


def is_fresh(trip: Finding, conversation: Conversation, now: float) -> bool:
    """Its loop was going on a moment ago, and no prompt has come since."""
    last = next((step for step in reversed(conversation.steps) if step.index <= trip.last_step), None)
    return bool(last and now - (last.ended or last.at) < _FRESH_SECONDS) and trips.stands(trip, conversation)
