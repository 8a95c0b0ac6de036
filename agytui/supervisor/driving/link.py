"""Our agy process and the conversation that is open in it, kept from one turn to the next."""

import asyncio
import importlib
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from agytui.accounts import rules, transfer
from agytui.accounts.launching import check_apart, launch_for
from agytui.accounts.pool import Account, load_accounts, load_pool
from agytui.accounts.sign_in import confirmed, note_identity, note_outcome
from agytui.agy import versions
from agytui.agy.fields import Json
from agytui.agy.outcomes import Refused
from agytui.agy.print_mode import PrintSession
from agytui.agy.process import Launch, Process
from agytui.agy.session import Field, Listener, Session
from agytui.continuity.planning import plan_store
from agytui.conversations.database import Unreadable
from agytui.conversations.folders import conversation_path
from agytui.conversations.model import Tool
from agytui.errors import Problem
from agytui.supervisor.driving import books


class Person(Protocol):
    """Whoever is asked."""

    async def permit(self, tool: Tool) -> bool: ...

    async def answer(self, question: str, fields: tuple[Field, ...]) -> Json | None: ...

    async def allows_credits(self, account: Account) -> bool: ...


class Link:
    def __init__(self, workspace: Path, listener: Listener, *, headless: bool) -> None:
        self.workspace = workspace
        self.conversation = ""
        """The id of the conversation to go on with; empty until one has had a prompt."""
        self.wanted: dict[str, str] = {}
        """The options that the person chose, which hold across processes and accounts."""
        self.session: Session | None = None
        self.launch: Launch | None = None
        self.progress = transfer.Progress()
        """As far as our agy knows the conversation."""
        self._listener = listener
        self._headless = headless
        self._started_as: object = None
        self._blank = False
        self._closing: asyncio.Task[None] | None = None
        self._turns = asyncio.Lock()

    @property
    def in_print_mode(self) -> bool:
        return isinstance(self.session, PrintSession)

    async def ready(self, account: Account, *, strict: bool = True) -> Session:
        """A session with the conversation open in it. With `strict`, a choice that it does not offer is refused."""
        async with self._turns:
            rules.check_usable(load_pool(), account)
            started_as = account.id, account.kind, account.proxy, account.key_variable, self.workspace
            process = self.session and self.session.process
            unfit = self._started_as != started_as or bool(process and process.code is not None)
            if process and self.conversation and not unfit:
                unfit = await asyncio.to_thread(self._is_behind, process, account)
            if unfit:
                await self.close()
            try:
                session = self.session = self.session or await self._new_session(account)
                self._started_as = started_as
                await self._open(session, account)
            except BaseException as error:
                await self.close()
                if isinstance(error, Refused) and self.launch:
                    outcome = await confirmed(error.outcome, self.launch)
                    note_outcome(account, outcome)
                    raise Refused(outcome) from error
                raise
            await asyncio.to_thread(plan_store.remember_models, account.id, session.options)
            await self._apply_choices(session, account, strict)
            return session

    def prompted(self) -> None:
        """From its first prompt on, the session's conversation is the one to go on with."""
        if self.session and self.session.conversation:
            self.conversation, self._blank = self.session.conversation, False

    async def bring(self, account: Account) -> bool:
        """Copy the conversation to this account, if it is further on under another."""

        def work() -> bool:
            paths = transfer.copies(self.conversation, load_accounts())
            target = conversation_path(account.gemini_dir, self.conversation)
            if paths != [target]:  # so that its tokens stay with the account that spent them
                books.record(sorted(paths, key=lambda path: path == target))
            moved = transfer.bring(paths, target)
            if moved:
                books.record([target])
            return moved

        return await asyncio.to_thread(work)

    async def close(self) -> None:
        session, self.session, self._blank = self.session, None, False
        if session:
            self._closing = asyncio.create_task(session.close())
        if self._closing:  # every caller waits for it, and none can cut it short
            await asyncio.shield(self._closing)

    def _is_behind(self, process: Process, account: Account) -> bool:
        """Whether ours would overwrite turns that another agy has added. Raises if that one still has it open."""
        path = conversation_path(account.gemini_dir, self.conversation)
        copies = transfer.copies(self.conversation, load_accounts())
        transfer.check_closed(copy for copy in copies if copy != path)
        if process.family.outsider_writes(path):
            raise transfer.open_elsewhere(path)
        try:
            found = {copy: transfer.progress_in(copy) for copy in copies}
        except Unreadable:
            return True
        return found.get(path) != self.progress or any(other.is_past(self.progress) for other in found.values())

    async def _new_session(self, account: Account) -> Session:
        if not self.workspace.is_dir():
            raise Problem(f"The workspace {self.workspace} is not a folder.")
        launch = self.launch = await launch_for(account)
        if self._headless or launch.version < versions.ACP:
            try:
                await books.check_unattended(account)
            except Problem as problem:
                old = "" if self._headless else "Before 1.5, agy can be driven only in print mode. "
                raise Problem(f"{old}{problem}") from problem
            return PrintSession(launch, self.workspace, self._listener)
        await asyncio.to_thread(importlib.import_module, "agytui.agy.acp")  # it takes half a second
        from agytui.agy.acp import AcpSession

        return AcpSession(launch, self.workspace, self._listener)

    async def _open(self, session: Session, account: Account) -> None:
        is_open = session.conversation == self.conversation if self.conversation else self._blank
        # Print mode lets go of the conversation between turns.
        if self.conversation and (not is_open or self.in_print_mode):
            await self.bring(account)
        if not is_open:
            self.progress = transfer.Progress()
            if self.conversation:
                path = conversation_path(account.gemini_dir, self.conversation)
                with suppress(Unreadable):  # agy will say what is wrong with it
                    self.progress = await asyncio.to_thread(transfer.progress_in, path)
            await session.open(self.conversation)
            self._blank = not self.conversation
            log = session.process.log() if session.process else ""
            if self.launch and account.signs_in:
                await check_apart(account, self.launch, log)
            note_identity(account, log, session.plan)

    async def _apply_choices(self, session: Session, account: Account, strict: bool) -> None:
        for name in ("model", "thought_level", "mode"):
            value, option = self.wanted.get(name), session.options.get(name)
            if value and option and value != option.current:
                if any(choice.value == value for choice in option.choices):
                    await session.choose(name, value)
                elif strict and name != "thought_level":
                    offered = ", ".join(choice.value for choice in option.choices)
                    raise Problem(f"{account.name} has no {name} {value}. Choose one of: {offered}.")
