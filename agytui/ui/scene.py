"""Everything that the dashboard knows, gathered from the supervisor's events."""

from dataclasses import dataclass, field

from agytui.accounts.pool import account_of
from agytui.accounts.standing import Facts
from agytui.conversations.activity import Activity, activity
from agytui.supervisor.events import Event, Found, Indexing, Surveyed, Viewed, ViewFailed


@dataclass
class Scene:
    demo: bool = False
    found: Found | None = None
    viewed: Viewed | None = None
    failure: ViewFailed | None = None
    survey: Surveyed = field(default_factory=Surveyed)
    indexing: Indexing = field(default_factory=lambda: Indexing(0, 0))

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

    @property
    def facts(self) -> Facts | None:
        """Of the account whose quota is shown."""
        known = self.survey.accounts
        owner = self.viewed and account_of(self.viewed.conversation.path, (facts.account for facts in known))
        return next((facts for facts in known if not owner or facts.account == owner), None)

    @property
    def model(self) -> str:
        context = self.viewed and self.viewed.conversation.context
        return context.model if context else ""

    def activity(self, now: float) -> Activity | None:
        return activity(self.viewed.conversation, now) if self.viewed and not self.failure else None
