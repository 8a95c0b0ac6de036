"""Everything that the dashboard knows, gathered from the supervisor's events."""

from bisect import bisect_right
from collections import deque
from dataclasses import dataclass, field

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
    steps: tuple[Step, ...] = ()
    """The stored steps, and those that agy has so far only streamed."""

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
        if isinstance(event, Viewed | ViewFailed | Streamed):
            self._merge(stored_has_changed=isinstance(event, Viewed))

    def _merge(self, stored_has_changed: bool) -> None:
        if stored_has_changed and self.driving.phase == "idle":
            self.streamed = None
        self.steps = self.viewed.conversation.steps if self.viewed else ()
        if self.streamed and self.viewed and self.streamed.path == self.viewed.conversation.path:
            start = bisect_right(self.steps, self.streamed.after, key=lambda step: step.index)
            self.steps = merge(self.steps, start, self.streamed.steps)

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
