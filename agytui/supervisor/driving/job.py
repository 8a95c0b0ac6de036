"""One prompt, seen through: its turn, and with automation on, the turns that take it up after a failure."""

import asyncio
import time
from contextlib import suppress

from agytui import formats
from agytui.accounts.pool import load_pool
from agytui.accounts.sign_in import confirmed, note_outcome
from agytui.agy.outcomes import HALTING, Outcome, Refused
from agytui.agy.settings import spends_credits
from agytui.agy.walls import Wall
from agytui.continuity import parking, trips
from agytui.continuity.parking import Parked
from agytui.errors import Problem
from agytui.supervisor.driving import books, prompts, recovery
from agytui.supervisor.driving.seat import Seat
from agytui.supervisor.driving.turn import Turn
from agytui.supervisor.events import notice
from agytui.text import clean


class Job:
    def __init__(self, seat: Seat, prompt: str, *, longest_wait: float, unattended: bool) -> None:
        self.draft = prompt
        """What is still to be sent: the prompt, or after a failure the words that would take it up."""
        self.account = seat.account()
        """It stays with this one, whichever becomes the active one, unless rotation moves it."""
        self.tripped_in_subagent = False
        self._seat = seat
        self._link = seat.link
        self._longest_wait = longest_wait
        self._unattended = unattended
        self._model = ""

    async def run(self) -> Outcome:
        try:
            outcome = await self._attempt(self._unattended)
            for attempt in range(recovery.ATTEMPTS):
                try:
                    if not await self._recover(outcome, attempt):
                        break
                    outcome = await self._attempt(unattended=True)
                except Problem as problem:
                    self._seat.emit(notice("warn", f"not going on unattended · {problem}"))
                    break
            if outcome.kind == "quota":
                await self._park(outcome)
            return outcome
        finally:
            self._seat.turn = None
            self._seat.enter("idle")

    async def _attempt(self, unattended: bool) -> Outcome:
        account = self.account = load_pool().get(self.account.id)
        self._seat.enter("starting")
        await self._seat.check_credits(account, unattended)
        try:
            session = await self._link.ready(account)
        except Refused as refusal:
            return refusal.outcome
        if unattended := unattended or self._link.in_print_mode:
            await books.check_unattended(account)
        blocks = prompts.content_blocks(self.draft, self._link.workspace)
        await self._seat.checkpoint(f"before: {self.draft}")
        turn = Turn(session, account, unattended=unattended)
        await turn.prepare()
        prompt, self._seat.turn, self.draft = self.draft, turn, ""
        turn.send(blocks)
        with suppress(Problem):
            parking.unpark(self._link.conversation, prompt)
        self._seat.streamed()
        self._seat.enter("working")
        outcome = await turn.finish()
        self._link.progress = turn.progress

        assert self._link.launch
        if outcome.kind in (*HALTING, "signed_out", "crash", "silence"):
            await self._link.close()
        outcome = await confirmed(outcome, self._link.launch)
        note_outcome(account, outcome)
        chosen = session.options.get("model")
        self._model = (chosen.current if chosen else "") or turn.model
        await asyncio.to_thread(books.record, [turn.path] if turn.path else [])
        if outcome.kind == "quota":
            await asyncio.to_thread(books.record_wall, account, Wall(time.time(), self._model, outcome.resets_at))
            await self._seat.checkpoint("at a quota wall")
        if outcome.kind == "tripped" and turn.guard.trip:
            self.tripped_in_subagent = turn.guard.in_subagent
            await self._seat.checkpoint(trips.reason(turn.guard.trip))
        if outcome.kind != "done":
            # agy keeps a prompt that it took, and the work that followed.
            failed = outcome.kind not in ("denied", "cancelled", "tripped")
            self.draft = "\n".join(turn.dropped) or (prompts.CONTINUE if failed else "")
        if turn.path and not turn.path.exists():
            self._link.conversation = self._seat.path = ""
            await self._link.close()
        return outcome

    async def _park(self, outcome: Outcome) -> None:
        """A script has its own way of trying again, so only the dashboard's tasks are parked."""
        if self._seat.own_account:
            return
        ways, link = await self.remedies(), self._link
        task = Parked(
            at=time.time(),
            account=self.account.id,
            conversation=link.conversation,
            workspace=str(link.workspace),
            draft=clean(self.draft),
            bucket=ways.bucket,
            resets_at=ways.resets_at or outcome.resets_at,
            options=link.wanted,
            resumed=self._unattended,
            turns=link.progress.turns,
        )
        try:
            parking.park(task)
        except Problem as problem:
            self._seat.emit(notice("warn", str(problem)))

    async def _recover(self, outcome: Outcome, attempt: int) -> bool:
        """With automation on, do what the person would be offered. False if that leaves nothing to try."""
        account = self.account = load_pool().get(self.account.id)
        if outcome.kind not in ("quota", "capacity", "network", "silence") or not account.automation:
            return False
        await books.check_unattended(account)
        if outcome.kind != "quota":
            await self._pause(recovery.RETRY_PAUSES[attempt], f"{outcome.kind} · trying again")
            return True
        ways = await self.remedies(unattended=True)
        if ways.account and not spends_credits(ways.account.gemini_dir):
            await books.check_unattended(ways.account)
            await self._link.close()
            self.account = ways.account
            self._seat.emit(notice("warn", f"{ways.bucket} is spent · {await self._seat.move_to(ways.account)}"))
        elif ways.model:
            self._link.wanted["model"] = ways.model.value
            self._seat.emit(notice("warn", f"{ways.bucket} is spent · going on with {ways.model.name}"))
        elif ways.resets_at and ways.resets_at - time.time() <= self._longest_wait:
            await self._pause(ways.resets_at - time.time() + recovery.AFTER_RESET, f"{ways.bucket} is spent · going on")
        else:
            return False
        return True

    async def _pause(self, seconds: float, what: str) -> None:
        until = time.time() + seconds
        self._seat.emit(notice("warn", f"{what} in {formats.span(seconds)}"))
        self._seat.enter("paused", until)
        while (left := until - time.time()) > 0:  # by the wall clock, which goes on while the machine sleeps
            await asyncio.sleep(min(left, 30))

    async def remedies(self, *, unattended: bool = False) -> recovery.Remedies:
        offered = self._link.session.options.get("model") if self._link.session else None
        known, pool = await asyncio.to_thread(books.known_accounts), load_pool()
        pool.active = self.account.id
        models = offered.choices if offered else ()
        return recovery.remedies(pool, known, self._model, models, time.time(), unattended=unattended)
