"""When to ask agy for quota, for the accounts that have `quota_refresh` on."""

import asyncio
import time
from contextlib import suppress

from agytui.accounts import rules
from agytui.accounts.pool import Account, load_pool
from agytui.accounts.readings import load_reading
from agytui.accounts.refresh import refresh_quota
from agytui.errors import Problem, system_errors_named
from agytui.formats import HOUR, MINUTE
from agytui.supervisor.events import Emit, notice
from agytui.supervisor.wake import Wake

INTERVAL = 15 * MINUTE
LONGEST_PAUSE = 4 * HOUR
AFTER_TURN_GAP = MINUTE


def pause(failures: int, after_turn: bool) -> float:
    """Seconds from one request, or any reading, to the next request."""
    if failures:
        return float(min(INTERVAL * 2 ** min(failures, 10), LONGEST_PAUSE))
    return AFTER_TURN_GAP if after_turn else INTERVAL


class QuotaRefresher:
    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._asked_at: dict[str, float] = {}
        self._failures: dict[str, int] = {}
        self._used: set[str] = set()
        self._in_turn = False
        self._wake = Wake()
        self._one_at_a_time = asyncio.Lock()  # several agys that start together can fail their sign-in

    def turn_running(self, running: bool, account: Account) -> None:
        self._in_turn = running
        if running:
            self._used.add(account.id)
        self._wake.set()

    def reconsider(self) -> None:
        self._wake.set()

    async def refresh(self, account: Account) -> None:
        """At once, as on a key."""
        async with self._one_at_a_time:
            self._asked_at[account.id] = time.time()
            self._used.discard(account.id)
            self._failures[account.id] = self._failures.get(account.id, 0) + 1
            with system_errors_named():
                await refresh_quota(account)
            self._failures[account.id] = 0

    async def run(self) -> None:
        while True:
            due = [] if self._in_turn else self._schedule()
            wait, account = min(due, key=lambda entry: entry[0], default=(None, None))
            if account and wait == 0:
                try:
                    await self.refresh(account)
                except Problem as problem:
                    self._emit(notice("warn", f"no quota reading for {account.name} · {problem}"))
            else:
                await self._wake.wait(wait)

    def _schedule(self) -> list[tuple[float, Account]]:
        due = []
        with suppress(Problem):
            pool = load_pool()
            for account in pool.listed:
                with suppress(Problem):
                    rules.check_quota_refresh(pool, account)
                    last = max(self._asked_at.get(account.id, 0), load_reading(account.id).quota_at)
                    wait = pause(self._failures.get(account.id, 0), account.id in self._used)
                    due.append((max(0.0, min(wait, last + wait - time.time())), account))
        return due
