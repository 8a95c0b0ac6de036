"""The state of driving: the account, the open conversation and the running turn. It is the session's listener."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from agytui import formats
from agytui.accounts import manage
from agytui.accounts.pool import Account, load_pool
from agytui.agy.fields import Json
from agytui.agy.session import Field
from agytui.agy.settings import setting, spends_credits
from agytui.continuity.checkpoints.saving import take_unasked
from agytui.conversations.folders import conversation_path
from agytui.conversations.model import Tool
from agytui.conversations.reader import Reader
from agytui.errors import Problem
from agytui.supervisor.complaint import Complaint
from agytui.supervisor.driving.link import Link, Person
from agytui.supervisor.driving.turn import Turn
from agytui.supervisor.events import Driving, Emit, Phase, Streamed, notice


class Seat:
    def __init__(self, emit: Emit, workspace: Path, person: Person, *, headless: bool) -> None:
        self.link = Link(workspace, self, headless=headless)
        self.emit = emit
        self.phase: Phase = "idle"
        self.turn: Turn | None = None
        self.path = ""
        """The open conversation's file."""
        self.own_account: Account | None = None
        """In place of the pool's active one, which is then left alone."""
        self.credits_allowed: set[str] = set()
        self._person = person
        self._since = 0.0
        self._no_checkpoint = Complaint(lambda cause: emit(notice("warn", f"no checkpoint · {cause}")))

    def account(self) -> Account:
        pool = load_pool()
        return pool.get(self.own_account.id) if self.own_account else pool.current

    def enter(self, phase: Phase, since: float = 0) -> None:
        self.phase, self._since = phase, since or time.time()
        self.settings_changed()

    async def move_to(self, account: Account) -> str:
        if self.own_account:
            self.own_account = account
        else:
            manage.use(account)
        said = f"Switched to {account.name}."
        if self.link.conversation:
            try:
                await self.link.bring(account)
                self.path = str(conversation_path(account.gemini_dir, self.link.conversation))
                context = (await asyncio.to_thread(Reader(self.path, outline=True).read)).context
                if context:
                    said += (
                        f" Its cache is cold: the next call pays for ~{formats.tokens(context.used)} tokens in full."
                    )
            except Problem as problem:
                said += f" The conversation has not come along yet. {problem}"
        self.settings_changed()
        return said

    async def check_credits(self, account: Account, unattended: bool) -> None:
        if account.id not in self.credits_allowed and account.kind == "personal" and spends_credits(account.gemini_dir):
            if unattended or not await self._person.allows_credits(account):
                raise Problem(f"agy is set to spend paid credits on {account.name}, so nothing was sent.")
            self.credits_allowed.add(account.id)

    async def checkpoint(self, reason: str) -> None:
        """One that cannot be taken never stops a turn."""
        conversation = self.link.session.conversation if self.link.session else ""
        with self._no_checkpoint.catching():
            if await asyncio.to_thread(take_unasked, self.link.workspace, reason, conversation):
                self.emit(notice("info", "checkpoint saved"))

    def streamed(self) -> None:
        if (session := self.link.session) and (turn := self.turn) and turn.path:
            if str(turn.path) != self.path:
                self.path = str(turn.path)
                self.link.prompted()
                self.settings_changed()
            turn.guard.streamed()
            self.emit(Streamed(self.path, turn.after, tuple(session.stream.steps)))

    def settings_changed(self) -> None:
        session, wanted = self.link.session, self.link.wanted
        shown = wanted | {name: option.current_name for name, option in session.options.items()} if session else wanted
        model, effort, mode = (shown.get(name, "") for name in ("model", "thought_level", "mode"))
        commands = tuple(command.value for command in session.commands) if session else ()
        where = str(self.link.workspace), self.path
        with suppress(Problem):  # this setting overrides every mode's questions
            if setting(self.account().gemini_dir, "toolPermission") == "always-proceed":
                mode = f"always-proceed, {mode or 'default'}"
        self.emit(Driving(*where, self.phase, self._since, model, effort, mode.lower() or "default", commands))

    async def permit(self, tool: Tool) -> bool:
        with self._waiting_for_person():
            return await self._person.permit(tool)

    async def answer(self, question: str, fields: tuple[Field, ...]) -> Json | None:
        with self._waiting_for_person():
            return await self._person.answer(question, fields)

    @contextmanager
    def _waiting_for_person(self) -> Iterator[None]:
        turn = self.turn
        if turn:
            turn.questions += 1
            self.enter("waiting", self._since)
        try:
            yield
        finally:
            if turn:
                turn.questions -= 1
                if self.phase == "waiting" and not turn.questions:
                    self.enter("working", self._since)
