"""Everything that the dashboard knows, gathered from the supervisor's events."""

from bisect import bisect_right
from collections import deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from agytui.accounts.standing import Facts
from agytui.agy.stream import merge
from agytui.conversations.activity import Activity, activity
from agytui.conversations.model import Step
from agytui.supervisor.events import (
    Driving,
    Event,
    Found,
    Happening,
    Indexing,
    Noticed,
    Streamed,
    Surveyed,
    Viewed,
    ViewFailed,
)
from agytui.ui.keymap import Keymap

if TYPE_CHECKING:
    from agytui.continuity.planning.advice import Advice
    from agytui.continuity.planning.pace import Stock


@dataclass
class Scene:
    demo: bool = False
    found: Found | None = None
    viewed: Viewed | None = None
    failure: ViewFailed | None = None
    survey: Surveyed = field(default_factory=Surveyed)
    indexing: Indexing = field(default_factory=lambda: Indexing(0, 0))
    driving: Driving = field(default_factory=Driving)
    streamed: Streamed | None = None
    notices: deque[Happening] = field(default_factory=lambda: deque(maxlen=100))
    keys: Keymap = field(default_factory=Keymap)
    stocks: "tuple[Stock, ...]" = ()
    """The forecast for each bucket of the active account."""
    advice: "Advice | None" = None
    """On the prompt that is being typed."""
    steps: list[Step] = field(default_factory=list)
    """The stored steps, and those that agy has so far only streamed."""
    _kept: int = 0
    """How many of them are known to be the stored ones."""

    def take(self, event: Event) -> None:
        match event:
            case Viewed():
                self.viewed, self.failure = event, None
            case ViewFailed():
                self.failure = event
                if self.viewed and self.viewed.conversation.path != event.path:
                    self.viewed = None
            case Surveyed():
                self.survey = event
            case Found():
                self.found = event
            case Indexing():
                self.indexing = event
            case Driving():
                self.driving = event
            case Streamed():
                self.streamed = event
            case Noticed():
                self.notices.append(event.happening)
        if isinstance(event, Viewed) and self.driving.phase == "idle":
            self.streamed = None
        if isinstance(event, Viewed | ViewFailed):
            self._kept = 0
        if isinstance(event, Viewed | ViewFailed | Streamed):
            self._merge()

    def _merge(self) -> None:
        """Only the running turn is replaced, so that a delta costs the same in a conversation of any length."""
        stored = self.viewed.conversation.steps if self.viewed else ()
        keep, turn = len(stored), stored[:0]
        if self.streamed and self.viewed and self.streamed.path == self.viewed.conversation.path:
            start = bisect_right(stored, self.streamed.after, key=lambda step: step.index)
            keep = max(0, start - 1)  # the streamed steps are numbered on from this one
            turn = merge(stored[keep:], start - keep, self.streamed.steps)
        same = min(self._kept, keep)
        if not same or keep + len(turn) < len(self.steps):
            self.steps = self.steps[:same]  # until the next frame, keys act on the old list, which may only grow
        self.steps[same:], self._kept = stored[same:keep], keep
        self.steps += turn

    @property
    def facts(self) -> Facts | None:
        """Of the active account."""
        return next((facts for facts in self.survey.accounts if facts.account == self.survey.pool.current), None)

    @property
    def is_driven(self) -> bool:
        """The conversation on the screen is the one that a prompt would go to."""
        return self.viewed is not None and self.viewed.conversation.path == self.driving.path

    @property
    def model(self) -> str:
        context, driving = self.viewed and self.viewed.conversation.context, self.driving
        if driving.model and (self.is_driven or not context or not driving.path):
            return f"{driving.model} ({driving.effort})" if driving.effort else driving.model
        return context.model if context else ""

    def activity(self, now: float) -> Activity | None:
        stored = activity(self.viewed.conversation, now) if self.viewed and not self.failure else None
        phase = self.driving.phase
        if (
            self.is_driven
            and (phase == "working" or phase == "waiting")
            and not (stored and stored.state == "compacting")
        ):
            return Activity(phase, self.driving.since)
        return stored
