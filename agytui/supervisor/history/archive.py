"""Keeps an open History or Insight screen in step with the ledger and the text index."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from agytui.errors import Problem
from agytui.ledger import queries
from agytui.ledger.store import open_ledger
from agytui.supervisor.backfill import backfill_texts
from agytui.supervisor.events import Indexing

_PULSE = 0.5
_TEXT_REST = 3.0
_REST_PER_WORK = 5
"""A live conversation changes all the time, and a large history takes a while to add up."""


class Archive:
    def __init__(
        self, reload: Callable[[bool], Awaitable[None]], also: Callable[[], object], hold: Callable[[], object]
    ) -> None:
        """`reload` is told whether more than the text index has changed: the ledger, or what `also` gives.

        The text waits while `hold` is true, so that the figures come first.
        """
        self.progress: Indexing | None = Indexing(0, 0)
        """Of the text index. None when it is up to date."""
        self.problem = ""
        self.text_problem = ""
        self.edition = 0
        """Grows with the text index."""
        self._reload = reload
        self._also = also
        self._hold = hold
        self._due = asyncio.Event()

    async def run(self) -> None:
        await asyncio.gather(self._follow_ledger(), self._index_texts())

    async def _follow_ledger(self) -> None:
        seen: tuple[object, ...] = (None,)
        while True:
            started = time.monotonic()
            try:
                now = await asyncio.to_thread(_revision), self._also(), self.edition
                if now[0] != seen[0]:
                    self._due.set()
                if now != seen:
                    await self._reload(now[:2] != seen[:2])
                seen, self.problem = now, ""
            except Problem as problem:
                self.problem = str(problem)
            await asyncio.sleep(max(_PULSE, _REST_PER_WORK * min(1, time.monotonic() - started)))

    async def _index_texts(self) -> None:
        while True:
            await self._due.wait()
            while self._hold():
                await asyncio.sleep(_PULSE)
            self._due.clear()
            try:
                await backfill_texts(self._advance)
                self.text_problem = ""
            except Problem as problem:
                self.text_problem = str(problem)
            self.progress, self.edition = None, self.edition + 1
            await asyncio.sleep(_TEXT_REST)

    def _advance(self, done: int, total: int) -> None:
        self.progress, self.edition = Indexing(done, total), self.edition + 1


def _revision() -> object:
    with open_ledger() as db:
        return queries.revision(db)
