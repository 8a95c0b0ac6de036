"""Plays the model: answers each request of the engine from the control file."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

from agytui.conversations.model import Usage
from agytui.demo import answers
from agytui.demo.answers import Answer, Refusal, Request, ToolUse
from agytui.demo.standin import failures, quota
from agytui.demo.standin.control import Line, changing
from agytui.demo.standin.improvise import CLOSING, improvise
from agytui.demo.standin.launch import Launch
from agytui.formats import HOUR

_SUMMARY = "<summary>The user asked for small changes to the project, and all of them have been made.</summary>"
_PIECE = re.compile(r"\s*(?:\S+\s*){1,3}|\s+")
_Action = Callable[[], Awaitable[None]]


@dataclass
class Turn:
    slug: str
    lines: list[Line] | None = None
    """What is left of the improvised turn, once one has begun."""
    over: bool = False
    """The model is not to answer again."""
    cancelled: bool = False
    denied: bool = False
    stale_error: bool = False
    error: Refusal | None = None
    invocations: int = 0
    stopped: str = ""
    """What a hook said as it ended the turn."""
    usage: Usage = field(default_factory=Usage)

    @property
    def warning(self) -> str:
        return failures.wording(self.error) if self.error else self.stopped


class Actor:
    def __init__(self, launch: Launch, workspace: Path, metered: bool, halt: _Action, before_reply: _Action) -> None:
        self.turn = Turn("", over=True)
        self._launch = launch
        self._workspace = workspace
        self._metered = metered
        self._halt = halt
        self._before_reply = before_reply

    def bill(self, usage: Usage) -> None:
        self.turn.usage += usage
        if self._metered:
            with changing(self._launch.gemini_dir) as control:
                quota.drain(control, self.turn.slug, usage)

    async def answer(self, request: Request) -> Answer | Refusal:
        turn = self.turn
        if not (turn.over or request.wants_summary):
            await self._before_reply()
        if turn.over and not request.wants_summary:
            await self._end_turn()
        line = self._next_line(request.wants_summary)
        if isinstance(line, Refusal):
            turn.error = line
            return line
        turn.error = None
        match line.failure:
            case "crash":
                failures.crash()
            case "hang":
                await _silence()
            case "empty":
                await self._end_turn()
        pace = self._launch.control.pace
        await asyncio.sleep(pace)
        return Answer(_pieces(line.text, pace), line.thought, self._tool(line))

    async def _end_turn(self) -> NoReturn:
        """The engine retries an empty answer, so the only way to say nothing is to halt it."""
        await self._halt()
        await _silence()

    def _next_line(self, wants_summary: bool) -> Line | Refusal:
        """A request that is refused takes nothing from the script."""
        turn = self.turn
        with changing(self._launch.gemini_dir) as control:
            wait = quota.blocked_for(quota.as_seen(control), turn.slug) if self._metered else None
            if wait is not None:
                return failures.out_of_quota(wait)
            if control.failure not in (None, "stale_error"):
                line = Line(failure=control.failure)
            elif wants_summary:
                line = Line(text=_SUMMARY)
            elif control.script:
                line, turn.lines = control.script.pop(0), []
            else:
                turn.lines = improvise(self._workspace) if turn.lines is None else turn.lines
                line = turn.lines.pop(0) if turn.lines else CLOSING
            turn.stale_error |= "stale_error" in (control.failure, line.failure)
            if line.failure == "quota":
                if not control.failure:
                    quota.exhaust(control, turn.slug)
                return failures.out_of_quota(quota.blocked_for(control, turn.slug) or HOUR)
        if line.edit and not (self._workspace / line.edit).is_file():
            return Refusal(400, "INVALID_ARGUMENT", f"The stand-in's script edits {line.edit}, which does not exist.")
        if line == Line(failure="stale_error"):
            return CLOSING
        return failures.refusal(line.failure, turn.slug) or line

    def _tool(self, line: Line) -> ToolUse | None:
        if line.read:
            return answers.read(self._workspace / line.read)
        if line.write:
            return answers.write(self._workspace / line.write, line.new)
        if line.edit:
            return answers.edit(self._workspace / line.edit, line.old, line.new)
        if line.run:
            return answers.run(line.run, self._workspace)
        return answers.ask(line.question, line.options) if line.question else None


async def _pieces(text: str, pace: float) -> AsyncIterator[str]:
    for number, piece in enumerate(_PIECE.findall(text)):
        await asyncio.sleep(pace if number else 0)
        yield piece


async def _silence() -> NoReturn:
    """Until the engine drops the request."""
    while True:
        await asyncio.Event().wait()
