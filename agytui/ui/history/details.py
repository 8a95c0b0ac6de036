"""The conversation under the cursor: its figures, and the matches in its text or else its last words."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from rich.text import Text

from agytui.errors import Problem
from agytui.ledger.search import Match, words_of
from agytui.supervisor.history.catalog import Row, excerpts
from agytui.ui.history.rows import details, title_of
from agytui.ui.history.search import Browsing
from agytui.ui.pages.page import Lines
from agytui.ui.pages.table import Table
from agytui.ui.scene import Scene

_MATCHES = 30


class _Excerpts(NamedTuple):
    conversation: str = ""
    found: list[Match] = []
    are_matches: bool = False


class Details(Lines):
    def __init__(self, scene: Scene, table: Table[Row], browsing: Browsing) -> None:
        super().__init__(scene, self._describe, self._caption, "details")
        self._table = table
        self._browsing = browsing
        self._excerpts = _Excerpts()
        self._chosen = 0

    @property
    def is_current(self) -> bool:
        row = self._table.current
        return row is not None and row.item.listed.id == self._excerpts.conversation

    @property
    def match(self) -> Match | None:
        """The one that Enter goes to."""
        return self._excerpts.found[self._chosen] if self.is_current and self._excerpts.are_matches else None

    def move(self, step: int) -> None:
        self._chosen = (self._chosen + step) % len(self._excerpts.found)
        self.redraw()

    def forget(self) -> None:
        self._excerpts = _Excerpts()

    async def look_up(self) -> None:
        if row := self._table.current:
            browsing = self._browsing
            wanted = browsing.conversation = row.item.listed.id
            found, typed = _Excerpts(wanted), browsing.typed
            with suppress(Problem):  # the search, or the heading, says so
                found = _Excerpts(wanted, *await asyncio.to_thread(excerpts, wanted, words_of(typed), _MATCHES))
            if found != self._excerpts and (wanted, typed) == (browsing.conversation, browsing.typed):
                self._excerpts, self._chosen = found, 0
        self.redraw()

    def _caption(self) -> str:
        row, count = self._table.current, len(self._excerpts.found)
        matches = f" · match {self._chosen + 1} of {count}{'+' if count == _MATCHES else ''}" if self.match else ""
        return title_of(row.item) + matches if row else ""

    def _describe(self, width: int, height: int) -> list[Text]:
        if not (row := self._table.current):
            return []
        found = self._excerpts.found if self.is_current else []
        return details(row.item, found, self._chosen if self.match else None, width, height)
