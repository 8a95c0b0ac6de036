"""What every flow works with: the supervisor, the prompt box, dialogs and the terminal."""

import asyncio
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.text import Text
from textual.app import App, SuspendNotSupported
from textual.notifications import SeverityLevel

from agytui import formats
from agytui.accounts.pool import Account
from agytui.agy.fields import Json
from agytui.agy.session import Field
from agytui.config.loading import current_config
from agytui.conversations.model import Tool
from agytui.errors import Problem
from agytui.supervisor.events import Event, Level, QuotaBack, Viewed, notice
from agytui.supervisor.guard import Alarm
from agytui.supervisor.supervisor import Supervisor
from agytui.ui.dashboard import Dashboard
from agytui.ui.dialogs import Choice, Dialog, Picker, Question
from agytui.ui.prompt.box import PromptBox

_SEVERITIES: dict[Level, SeverityLevel] = {"info": "information", "warn": "warning", "bad": "error"}


class Dismissed(Exception):
    """The person left a dialog, which ends its flow."""


class Desk:
    """It is also the person whom the supervisor asks."""

    def __init__(self, app: App[Any], dashboard: Dashboard, workspace: Path) -> None:
        self.app = app
        self.dashboard = dashboard
        self.scene = dashboard.scene
        self.box = PromptBox(self.scene)
        self.supervisor = Supervisor(self._post, workspace, self)
        self.driver = self.supervisor.driver
        self._alarm = Alarm()
        self._one_dialog = asyncio.Lock()
        self._lapsed: set[object] = set()

    def _post(self, event: Event) -> None:
        self.dashboard.call_later(self.dashboard.take, event)
        if isinstance(event, QuotaBack):
            self.start("parked.quota_back", event.task)
        elif isinstance(event, Viewed) and self._alarm.raised(event, time.time()):
            ours = event.conversation.path == self.driver.seat.path and self.driver.link.session
            if not (ours and current_config().breakers.enabled):  # then the end of its turn opens the review
                self.dashboard.call_later(self.start, "trips.review")

    def start(self, flow: str, *arguments: object) -> None:
        from agytui.ui.flows.running import run_flow

        self.app.run_worker(run_flow(self, flow, *arguments), group="flows")

    def tell(self, text: str, level: Level = "info", *, keep: bool = False) -> None:
        """With `keep`, it stays among the events."""
        self.app.notify(text, severity=_SEVERITIES[level], markup=False, timeout=3 + len(text) / 25)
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
        return await self.show(Dialog(title, body, choices, self.box.insert if typing else len))

    @contextmanager
    def terminal(self) -> Iterator[None]:
        """Lend it to agy. Without the batch, repaints would hang the app; an exception would skip the resume."""
        failure: BaseException | None = None
        try:
            with self.app.batch_update(), self.app.suspend():
                try:
                    yield
                except BaseException as error:
                    failure = error
        except SuspendNotSupported:
            raise Problem("This terminal cannot be handed to agy. Use `agytui account` in a shell.") from None
        self.app.refresh(layout=True)
        if failure:
            raise failure

    async def permit(self, tool: Tool) -> bool:
        styles = {"+": "good", "-": "bad"}
        body = [
            Text(tool.target, "bold"),
            *([Text(tool.details, "muted")] if tool.details else ()),
            *(Text(line, styles.get(line[:1], "muted")) for line in tool.diff.splitlines()),
            Text(f"in {formats.short_path(self.driver.link.workspace)}", "muted"),
        ]
        title = "Allow this command?" if tool.action == "run" else f"Allow {tool.name}?"
        return (
            await self.interrupt(title, body, [Choice("y", "allow once"), Choice("n", "deny, and end the turn")]) == "y"
        )

    async def answer(self, question: str, fields: tuple[Field, ...]) -> Json | None:
        if not await self.interrupt("agy has a question", [Text(question)], [Choice("enter", "answer")]):
            return None
        try:
            return {field.key: await self._fill(field) for field in fields}
        except Dismissed:
            return None

    async def _fill(self, field: Field) -> object:
        rows = [(choice.value, Text(choice.name)) for choice in field.choices]
        if field.kind == "boolean":
            return (
                await self.ask(Picker("Answer", [("y", Text("Yes")), ("n", Text("No"))], body=[Text(field.title)]))
                == "y"
            )
        if rows:
            picked = await self.ask(Picker("Answer", rows, body=[Text(field.title)]))
            return [picked] if field.kind == "array" else picked
        while True:
            typed = await self.ask(Question("Answer", field.title))
            try:
                return int(typed) if field.kind == "integer" else float(typed) if field.kind == "number" else typed
            except ValueError:
                self.tell("agy wants a number here.", "warn")

    async def allows_credits(self, account: Account) -> bool:
        said = (
            f"agy is set to spend paid AI credits once the quota of {account.name} runs out (useG1Credits or "
            "useAiCredits in its settings). It will not stop at the wall."
        )
        return await self.interrupt("Paid credits are on", [Text(said)], [Choice("y", "send all the same")]) == "y"
