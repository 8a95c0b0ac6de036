"""Takes the supervisor's events, and sends the notifications that they call for."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from agytui.config.loading import current_config
from agytui.config.schema import Notifications
from agytui.continuity.env_values import env_values, without
from agytui.conversations import database
from agytui.conversations.activity import activity
from agytui.conversations.model import Conversation
from agytui.conversations.reader import Reader
from agytui.supervisor.alerts import delivery
from agytui.supervisor.alerts.occasions import Alert, conversation_alerts, driven_question
from agytui.supervisor.alerts.pacing import Told, shared_record
from agytui.supervisor.alerts.quota import QuotaLookout
from agytui.supervisor.complaint import Complaint
from agytui.supervisor.events import Driving, Event, Surveyed, Viewed
from agytui.supervisor.wake import Wake
from agytui.system.desktop import show_on_desktop

PULSE_SECONDS = 2.0
_REST_SECONDS = 0.25


class Announcer:
    def __init__(
        self, to_terminal: Callable[[str], object], complain: Callable[[str], object], private: Callable[[], bool]
    ) -> None:
        self._to_terminal = to_terminal
        self._complaint = Complaint(complain)
        self._private = private
        self._started = time.time()
        self._survey = Surveyed()
        self._driving = Driving()
        self._followed = ""
        self._changed: dict[str, Conversation] = {}
        self._questions: list[Alert] = []
        self._others = _Others(self._started)
        self._quota = defaultdict[str, QuotaLookout](lambda: QuotaLookout(self._started))
        self._told = Told()
        self._waiting: list[Alert] = []
        self._outbox: asyncio.Queue[Alert] = asyncio.Queue()
        self._wake = Wake()

    def take(self, event: Event) -> None:
        match event:
            case Viewed(conversation):
                self._followed, self._changed[conversation.path] = conversation.path, conversation
            case Surveyed():
                self._survey = event
            case Driving():
                if event.phase == "waiting" and self._driving.phase != "waiting":
                    self._questions.append(driven_question(Path(event.path).stem, time.time()))
                self._driving = event
            case _:
                return
        self._wake.set()

    async def run(self) -> None:
        await asyncio.gather(self._decide(), self._deliver())

    async def _decide(self) -> None:
        while True:
            await self._wake.wait(PULSE_SECONDS if self._expects_news() else None)
            changed, questions, self._changed, self._questions = self._changed, self._questions, {}, []
            began = time.monotonic()
            for alert in await asyncio.to_thread(self._due, list(changed.values()), questions):
                self._outbox.put_nowait(alert)
            # A long conversation takes a while to go through, and is written many times a second.
            await asyncio.sleep(max(_REST_SECONDS, min(PULSE_SECONDS, 20 * (time.monotonic() - began))))

    def _expects_news(self) -> bool:
        """Whether something can fall due with no event to say so."""
        others = self._others.watching or set(self._survey.live) - {self._followed}
        return bool(self._waiting or others or any(lookout.awaits_reset for lookout in self._quota.values()))

    def _due(self, changed: list[Conversation], questions: list[Alert]) -> list[Alert]:
        config, now, driving = current_config(), time.time(), self._driving
        settings, found = config.notifications, questions
        for facts in self._survey.accounts:
            if facts.account.enabled:
                found += self._quota[facts.account.id].look(facts, settings.quota_low_at, now)
        if settings.local == "off" and not settings.webhook:
            return []
        found = [alert for alert in found if self._is_due(alert, settings)]
        for conversation in (*changed, *self._others.changed(set(self._survey.live) - {self._followed}, now)):
            ours = conversation.path == driving.path and driving.phase != "idle"
            alerts = conversation_alerts(conversation, config, self._started, now)
            alerts = [alert for alert in alerts if self._is_due(alert, settings)]
            if alerts := [alert for alert in alerts if not (ours and alert.occasion == "permission_needed")]:
                values = env_values(conversation)
                found += (replace(alert, detail=without(values, alert.detail)) for alert in alerts)
        if not (found or self._waiting):
            return []
        with shared_record(self._told) as told:
            self._waiting += (alert for alert in found if told.claim(alert, now))
            going = told.release(self._waiting, now)
        self._waiting = [] if going else self._waiting
        return going

    def _is_due(self, alert: Alert, settings: Notifications) -> bool:
        return alert.occasion in settings.events and alert.key not in self._told.keys

    async def _deliver(self) -> None:
        async with asyncio.TaskGroup() as posts:  # a slow webhook must not hold up the desktop
            while True:
                alert, settings = await self._outbox.get(), current_config().notifications
                if settings.webhook:
                    posts.create_task(self._post(alert, settings))
                await self._show(alert, settings)

    async def _show(self, alert: Alert, settings: Notifications) -> None:
        text = delivery.words(alert, with_detail=not self._private())
        if settings.local in ("auto", "desktop") and await asyncio.to_thread(show_on_desktop, text):
            return
        if settings.local != "off":
            self._to_terminal("\a" if settings.local == "bell" else delivery.terminal_sequence(text))

    async def _post(self, alert: Alert, settings: Notifications) -> None:
        with self._complaint.catching():
            await delivery.post_webhook(alert, settings)


class _Others:
    """The live conversations that are not on the screen, for which the supervisor sends no events."""

    def __init__(self, started: float) -> None:
        self._started = started
        self._signatures: dict[str, database.Signature | None] = {}
        self._running: dict[str, Reader] = {}

    @property
    def watching(self) -> bool:
        return bool(self._signatures)

    def changed(self, live: set[str], now: float) -> list[Conversation]:
        before, found = self._signatures, []
        self._signatures = {path: database.signature(path) for path in live}
        # One that has just stopped being live gets a last look.
        for path in live | set(before):
            signature = self._signatures.get(path) or database.signature(path)
            reader = self._running.pop(path, None)
            if signature and signature.modified >= self._started and (reader or signature != before.get(path)):
                with suppress(database.Unreadable):
                    reader = reader or Reader(path)
                    found.append(conversation := reader.read())
                    if path in live and (activity(conversation, now).busy or not signature.settled):
                        self._running[path] = reader
        return found
