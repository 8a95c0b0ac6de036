"""What the person can do with agy: prompt, steer, cancel, choose, resume and switch."""

import asyncio
from pathlib import Path

from agytui.accounts import rules, transfer
from agytui.accounts.pool import Account, load_accounts, load_pool
from agytui.agy.outcomes import Outcome
from agytui.agy.session import Option
from agytui.conversations.database import Unreadable
from agytui.conversations.model import Conversation
from agytui.conversations.reader import Reader
from agytui.errors import Problem
from agytui.supervisor.driving import prompts
from agytui.supervisor.driving.job import Job
from agytui.supervisor.driving.link import Person
from agytui.supervisor.driving.seat import Seat
from agytui.supervisor.events import Emit

_WIND_DOWN_SECONDS = 30


class Driver:
    def __init__(self, emit: Emit, workspace: Path, person: Person, *, headless: bool = False) -> None:
        self.seat = Seat(emit, workspace, person, headless=headless)
        self.link = self.seat.link
        self.job: Job | None = None
        """The newest prompt."""
        self._work: asyncio.Task[Outcome] | None = None
        self._switching = asyncio.Lock()

    @property
    def busy(self) -> bool:
        return self._work is not None and not self._work.done()

    @property
    def at_work(self) -> bool:
        """A command can outlive the turn that began it."""
        session = self.link.session
        return self.busy or bool(session and session.process and session.stream.tool_running)

    async def submit(self, prompt: str, *, longest_wait: float = 0, unattended: bool = False) -> Outcome | None:
        """Run a turn to its end, or steer the running one (None). A `Problem` means that nothing was sent."""
        blocks = prompts.content_blocks(prompt, self.link.workspace)
        async with self._switching:
            rules.check_running(load_pool())
            if self.seat.phase == "paused":
                await self.cancel()
            if self.busy:
                if not (self.seat.turn and self.seat.turn.running) or self.link.in_print_mode:
                    raise Problem("agy cannot take another prompt just now. Yours is kept.")
                self.seat.turn.send(blocks)
                self.seat.streamed()
                return None
            self.job = Job(self.seat, prompt, longest_wait=longest_wait, unattended=unattended)
            work = self._work = asyncio.create_task(self.job.run())
        await asyncio.wait([work])
        return Outcome("cancelled") if work.cancelled() else work.result()

    async def cancel(self) -> None:
        """agy itself goes on running, ready for the next prompt."""
        if self._work and self.busy:
            if self.seat.turn and self.seat.turn.running:
                await self.seat.turn.stop(Outcome("cancelled"))
                await asyncio.wait([self._work], timeout=_WIND_DOWN_SECONDS)
            self._work.cancel()
            await asyncio.wait([self._work])
        elif self.at_work and self.link.session:
            await self.link.session.cancel()
        if self.link.session:
            self.link.session.stream.steps.clear()

    async def close(self) -> None:
        await self.cancel()
        await self.link.close()

    async def switch(self, account: Account) -> str:
        """Make it the active account, and bring the open conversation along. Gives a sentence that says so."""
        async with self._switching:  # a prompt that comes meanwhile is meant for the new account
            rules.check_usable(load_pool(), account)
            await self.close()
            return await self.seat.move_to(account)

    async def start_afresh(self, workspace: Path | None = None) -> None:
        await self.cancel()
        self.link.conversation, self.seat.path = "", ""
        self.link.workspace = workspace or self.link.workspace
        self.seat.settings_changed()

    async def resume(self, conversation: Conversation) -> None:
        """The next prompt goes on with this one, in its own workspace."""
        if conversation.id != self.link.conversation:
            await self.close()
            transfer.check_closed(transfer.copies(conversation.id, load_accounts()))
            self.link.conversation, self.seat.path = conversation.id, conversation.path
            if conversation.workspace and Path(conversation.workspace).is_dir():
                self.link.workspace = Path(conversation.workspace)
            self.seat.settings_changed()

    async def resume_by_id(self, conversation: str) -> None:
        try:
            newest = transfer.copies(conversation, load_accounts())[0]
            await self.resume(await asyncio.to_thread(Reader(str(newest), outline=True).read))
        except (Unreadable, IndexError) as error:
            raise Problem(f"The conversation {conversation} is gone or cannot be read.") from error

    async def options(self) -> dict[str, Option]:
        """What agy offers. It is started if need be."""
        session = self.link.session if self.busy else None
        session = session or await self.link.ready(self.seat.account(), strict=False)
        self.seat.settings_changed()
        return session.options

    async def choose(self, option: str, value: str) -> None:
        if self.link.session and option in self.link.session.options:
            await self.link.session.choose(option, value)
        self.link.wanted[option] = value
        self.seat.settings_changed()
