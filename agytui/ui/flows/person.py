"""What the supervisor asks of the person in the middle of a turn."""

from typing import TYPE_CHECKING

from rich.text import Text

from agytui import formats
from agytui.accounts.pool import Account
from agytui.agy.fields import Json
from agytui.agy.session import Field
from agytui.conversations.model import Tool
from agytui.ui.dialogs import Choice, Dismissed, Picker, Question
from agytui.ui.lines import diff_line

if TYPE_CHECKING:
    from agytui.ui.flows.desk import Desk


class PersonAtDesk:
    def __init__(self, desk: "Desk") -> None:
        self._desk = desk

    async def permit(self, tool: Tool) -> bool:
        body = [
            Text(tool.target, "bold"),
            *([Text(tool.details, "muted")] if tool.details else ()),
            *map(diff_line, tool.diff.splitlines()),
            Text(f"in {formats.short_path(self._desk.driver.link.workspace)}", "muted"),
        ]
        title = "Allow this command?" if tool.action == "run" else f"Allow {tool.name}?"
        choices = [Choice("y", "allow once"), Choice("n", "deny, and end the turn")]
        return await self._desk.interrupt(title, body, choices) == "y"

    async def answer(self, question: str, fields: tuple[Field, ...]) -> Json | None:
        if not await self._desk.interrupt("agy has a question", [Text(question)], [Choice("enter", "answer")]):
            return None
        try:
            return {field.key: await self._fill(field) for field in fields}
        except Dismissed:
            return None

    async def _fill(self, field: Field) -> object:
        rows = [(choice.value, Text(choice.name)) for choice in field.choices]
        if field.kind == "boolean":
            rows = [("y", Text("Yes")), ("n", Text("No"))]
        if rows:
            picked = await self._desk.ask(Picker("Answer", rows, body=[Text(field.title)]))
            return {"boolean": picked == "y", "array": [picked]}.get(field.kind, picked)
        while True:
            typed = await self._desk.ask(Question("Answer", field.title))
            try:
                return int(typed) if field.kind == "integer" else float(typed) if field.kind == "number" else typed
            except ValueError:
                self._desk.tell("agy wants a number here.", "warn")

    async def allows_credits(self, account: Account) -> bool:
        said = (
            f"agy is set to spend paid AI credits once the quota of {account.name} runs out (useG1Credits or "
            "useAiCredits in its settings). It will not stop at the wall."
        )
        return (
            await self._desk.interrupt("Paid credits are on", [Text(said)], [Choice("y", "send all the same")]) == "y"
        )
