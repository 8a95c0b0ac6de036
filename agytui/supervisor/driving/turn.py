"""One turn: its prompts, the watchdog over it, and what really came of it."""

import asyncio
import math
import time
from contextlib import suppress
from pathlib import Path

from agytui.accounts import rules
from agytui.accounts.pool import Account, load_pool
from agytui.accounts.transfer import Progress
from agytui.agy.fields import Json
from agytui.agy.outcomes import Outcome, classify
from agytui.agy.session import Session
from agytui.conversations import database
from agytui.conversations.activity import current_turn, running_summary
from agytui.conversations.folders import conversation_path
from agytui.conversations.model import Conversation, Failure, Prompt, Reply, Tool
from agytui.conversations.reader import Reader
from agytui.conversations.subagents import Subagents
from agytui.errors import Problem
from agytui.supervisor.driving import books, watchdog
from agytui.supervisor.driving.guard import Guard

PULSE_SECONDS = 1.0
_CANCEL_SECONDS = 5


class Turn:
    guard: Guard
    _subagents: Subagents
    """Both are set by `prepare`, which reads files."""

    def __init__(self, session: Session, account: Account, *, unattended: bool) -> None:
        self.account = account
        self.after = -1
        """The index of the last step that was stored before this turn."""
        self.questions = 0
        """How many are waiting for the person."""
        self.dropped: list[str] = []
        """The prompts that were sent and that agy has not stored."""
        self.model = ""
        self.progress = Progress()
        """Of the conversation, when the turn had ended."""
        self._session = session
        self._unattended = unattended
        self._prompts: list[asyncio.Task[Outcome]] = []
        self._stopped: Outcome | None = None
        self._compacting_on_request = False

    @property
    def path(self) -> Path | None:
        name = self._session.conversation
        return conversation_path(self.account.gemini_dir, name) if name else None

    @property
    def running(self) -> bool:
        return bool(self._prompts) and not self._prompts[-1].done()

    async def prepare(self) -> None:
        before = await self._stored()
        self.after = before.steps[-1].index if before and before.steps else -1
        self._session.stream.steps.clear()
        self._subagents = await asyncio.to_thread(Subagents, self.account.gemini_dir)
        self.guard = Guard(self._session.stream, lambda: self.path, self.after, self._subagent_files)

    def send(self, blocks: list[Json]) -> None:
        """The first prompt starts the turn, and later ones steer it."""
        stream = self._session.stream
        stream.prompt(blocks[0]["text"])
        self.dropped.append(blocks[0]["text"])
        stream.heard_at = time.monotonic()
        self._compacting_on_request = blocks[0]["text"].startswith("/compact")
        self._prompts.append(asyncio.create_task(self._session.prompt(blocks)))

    async def finish(self) -> Outcome:
        tripped = asyncio.create_task(self.guard.tripped())
        try:
            while self.running:
                await asyncio.wait([self._prompts[-1], tripped], timeout=PULSE_SECONDS, return_when="FIRST_COMPLETED")
                if self.running and tripped.done():
                    await self.stop(Outcome("tripped", tripped.result().evidence))
                    await asyncio.wait([self._prompts[-1]], timeout=PULSE_SECONDS)
                elif self.running:
                    await self._supervise()
            outcome = self._stopped or self._prompts[-1].result()
        except asyncio.CancelledError:
            await self._session.close()
            raise
        finally:
            tripped.cancel()
        if outcome.kind == "tripped":
            outcome = Outcome("tripped", await self.guard.report())
        return self._verified(outcome, await self._stored())

    async def stop(self, why: Outcome) -> None:
        """Ask agy to stop, and end the process if it does not."""
        self._stopped = self._stopped or why
        with suppress(TimeoutError):
            async with asyncio.timeout(_CANCEL_SECONDS):
                await self._session.cancel()
                await asyncio.wait(self._prompts)
        if self.running or why.kind == "silence":
            await self._session.close()

    async def _supervise(self) -> None:
        if process := self._session.process:
            await asyncio.to_thread(process.family.note)
            if process.code is not None:  # a command that it left behind can hold its pipes open
                await process.stop()
        try:
            rules.check_running(load_pool())
            if self._unattended and self.account.spending_cap:
                await books.check_unattended(self.account)
        except Problem as problem:
            await self.stop(Outcome("error", str(problem)))
        if self._hung():  # only then are the files worth reading
            stored = await self._stored()
            compacting = stored is not None and running_summary(stored) is not None
            if compacting or await asyncio.to_thread(self._subagent_works):
                self._session.stream.heard_at = time.monotonic()
            elif self._hung():
                await self.stop(Outcome("silence"))

    def _hung(self) -> bool:
        stream, written = self._session.stream, self.path and database.signature(str(self.path))
        unwritten = abs(time.time() - written.modified) if written else math.inf
        return watchdog.has_hung(
            min(time.monotonic() - stream.heard_at, unwritten),
            tool_running=stream.tool_running,
            compacting=self._compacting_on_request,
            waiting_for_person=self.questions > 0,
        )

    def _subagent_files(self) -> list[str]:
        return self._subagents.files(self._session.conversation)

    def _subagent_works(self) -> bool:
        """Its steps are not streamed, and its parent says nothing while it waits."""
        for path in self._subagent_files():
            with suppress(database.Unreadable):
                read = Reader(path, outline=True).read()
                busy = any(isinstance(step, Tool) and step.in_flight for step in current_turn(read.steps))
                silent_for, compacting = abs(time.time() - read.modified), running_summary(read) is not None
                if not watchdog.has_hung(silent_for, tool_running=busy, compacting=compacting):
                    return True
        return False

    async def _stored(self) -> Conversation | None:
        with suppress(database.Unreadable):
            if self.path and self.path.exists():
                return await asyncio.to_thread(Reader(str(self.path), outline=True).read)
        return None

    def _verified(self, outcome: Outcome, stored: Conversation | None) -> Outcome:
        """Over ACP a failure is only text, which a model can write too. The file tells which it was."""
        steps = [step for step in stored.steps if step.index > self.after] if stored else []
        del self.dropped[: sum(isinstance(step, Prompt) for step in steps)]
        self.model = stored.context.model if stored and stored.context else ""
        self.progress = Progress.of(stored) if stored else Progress()
        last = steps[-1] if steps else None
        if isinstance(last, Failure) and last.fatal and outcome.kind in ("done", "empty", "error", "capacity"):
            found = classify(last.details)
            return outcome if found.kind == outcome.kind else Outcome(found.kind, last.message, found.resets_at)
        answer = last.text if isinstance(last, Reply) and not last.in_flight else ""
        if answer.strip() and (outcome.kind == "empty" or (outcome.message and f"⚠ {outcome.message}" in answer)):
            return Outcome("done")
        return outcome
