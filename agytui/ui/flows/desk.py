"""What every flow works with: the supervisor, the prompt box, dialogs and the terminal."""

import asyncio
import importlib
import os
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

from rich.text import Text
from textual.app import App
from textual.notifications import SeverityLevel
from textual.worker import Worker

from agytui.config.loading import current_config
from agytui.errors import Problem, system_errors_named
from agytui.supervisor.driving.guard import Alarm
from agytui.supervisor.events import Event, Level, QuotaBack, Viewed, notice
from agytui.supervisor.supervisor import Supervisor
from agytui.text import clean
from agytui.ui.appearance import Appearance
from agytui.ui.dashboard import Dashboard
from agytui.ui.dialogs import Choice, Dialog, Dismissed
from agytui.ui.flows.person import PersonAtDesk
from agytui.ui.keymap import Keymap
from agytui.ui.panes.quota import QuotaPane
from agytui.ui.prompt.advisor import Advisor
from agytui.ui.prompt.box import PromptBox
from agytui.ui.prompt.line import PromptLine
from agytui.ui.terminal import Terminal

State = TypeVar("State")

_SEVERITIES: dict[Level, SeverityLevel] = {"info": "information", "warn": "warning", "bad": "error"}


class Desk:
    def __init__(self, app: App[Any], dashboard: Dashboard, appearance: Appearance, workspace: Path) -> None:
        self.app = app
        self.dashboard = dashboard
        self.appearance = appearance
        self.scene = dashboard.scene
        self.terminal = Terminal(app)
        self.box = PromptBox(self.scene)
        self.advisor = Advisor(self.scene, lambda: self.box.text, lambda: dashboard.redraw((QuotaPane, PromptLine)))
        self.supervisor = Supervisor(self._post, workspace, PersonAtDesk(self))
        self.driver = self.supervisor.driver
        self.listeners: list[Callable[[Event], None]] = [dashboard.take]
        """Of the supervisor's events."""
        self.leaving = asyncio.Lock()
        self._alarm = Alarm()
        self._one_dialog = asyncio.Lock()
        self._toast, self._toast_ends = "", 0.0
        self._lapsed: set[object] = set()
        self._remembered: dict[type, Any] = {}

    def _deliver(self, event: Event) -> None:
        for listener in self.listeners:
            listener(event)

    def _post(self, event: Event) -> None:
        self.dashboard.call_later(self._deliver, event)
        if isinstance(event, QuotaBack):
            self.start("parked.quota_back", event.task)
        elif isinstance(event, Viewed) and self._alarm.raised(event, time.time()):
            ours = event.conversation.path == self.driver.seat.path and self.driver.link.session
            if not (ours and current_config().breakers.enabled):  # then the end of its turn opens the review
                self.dashboard.call_later(self.start, "trips.review")

    def start(self, flow: str, *arguments: object) -> Worker[None]:
        return self.app.run_worker(partial(self.run, flow, *arguments), flow, group="flows", description=flow)

    async def run(self, flow: str, *arguments: object) -> None:
        """`flow` is `module.function`, in this package. The module loads on first use."""
        module, function = flow.split(".")
        loaded = await asyncio.to_thread(importlib.import_module, f"{__package__}.{module}")
        try:
            with system_errors_named():
                await getattr(loaded, function)(self, *arguments)
        except Dismissed:
            pass
        except Problem as problem:
            self.tell(clean(str(problem)), "warn", keep=flow == "driving.send")

    def remembered(self, kind: type[State]) -> State:
        """The one of its kind, in which a flow keeps things from one run to the next."""
        return cast(State, self._remembered.setdefault(kind, kind()))

    def remap(self, chosen: Mapping[str, str]) -> None:
        self.scene.keys = Keymap(chosen)
        self.app.set_keymap(chosen)
        self.appearance.repaint()

    def path(self, typed: str) -> Path:
        """As typed or dropped into a dialog, from the workspace."""
        return self.driver.link.workspace / os.path.expanduser(typed.strip().strip("'\""))

    def tell(self, text: str, level: Level = "info", *, keep: bool = False) -> None:
        """With `keep`, it stays among the events. A held key does not pile up the same toast."""
        now, seconds = time.monotonic(), 3 + len(text) / 25
        if text != self._toast or now > self._toast_ends:
            self._toast, self._toast_ends = text, now + seconds
            self.app.notify(text, severity=_SEVERITIES[level], markup=False, timeout=seconds)
        if keep:
            self._post(notice(level, text))

    async def show(self, dialog: Dialog) -> str | None:
        """One at a time."""
        async with self._one_dialog:
            return await self.show_on_top(dialog)

    async def show_on_top(self, dialog: Dialog) -> str | None:
        """A dialog whose question lapses closes by itself, once it is the top one."""
        answer: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
        self.app.push_screen(dialog, lambda result: None if answer.done() else answer.set_result(result))
        try:
            return await answer
        finally:
            if answer.cancelled():
                self._lapsed.add(dialog)
            while self.app.is_running and self.app.screen in self._lapsed:
                self._lapsed.remove(self.app.screen)
                self.app.pop_screen()

    async def ask(self, dialog: Dialog) -> str:
        if (answer := await self.show(dialog)) is None:
            raise Dismissed
        return answer

    async def confirm(self, title: str, text: str, yes: str) -> None:
        await self.ask(Dialog(title, [Text(text)], [Choice("y", yes)]))

    async def interrupt(self, title: str, body: Iterable[Text], choices: list[Choice]) -> str | None:
        """For a question that comes up by itself, perhaps in the middle of typing."""
        typing = self.dashboard.focused is self.box
        return await self.show(Dialog(title, body, choices, self.box.insert if typing else lambda _: None))
