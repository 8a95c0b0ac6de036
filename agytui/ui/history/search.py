"""Which conversations are listed, for the words, the order and the filters that the person has chosen."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from agytui import formats
from agytui.errors import Problem
from agytui.ledger.search import words_of
from agytui.supervisor.history.catalog import Catalog, Finder, Order, Row, load_catalog


@dataclass
class Browsing:
    """What the person has chosen, which is still there when they come back."""

    typed: str = ""
    order: Order = field(default_factory=Order)
    filters: dict[str, str] = field(default_factory=dict)
    conversation: str = ""


class Listing(NamedTuple):
    rows: list[Row]
    title: str
    order: Order
    is_first: bool
    is_update: bool
    """Newer figures for the same choices."""


class Search:
    def __init__(self, browsing: Browsing, show: Callable[[Listing], None], complain: Callable[[str], None]) -> None:
        self.browsing = browsing
        self.catalog: Catalog | None = None
        self._show = show
        self._complain = complain
        self._finder = Finder()
        self._one_at_a_time = asyncio.Lock()
        self._listed_for: object = None

    async def load(self, account_names: dict[str, str]) -> Catalog:
        self.catalog = await asyncio.to_thread(load_catalog, account_names)
        return self.catalog

    async def run_afresh(self) -> None:
        """For when the text or the figures have changed."""
        self._finder = Finder()
        await self.run(again=True)

    async def run(self, *, again: bool = False) -> None:
        """One search at a time, and each for the newest words, so that fast typing builds no queue."""
        async with self._one_at_a_time:
            browsing = self.browsing
            words, order, filters = wanted = words_of(browsing.typed), browsing.order, dict(browsing.filters)
            if not self.catalog or (wanted == self._listed_for and not again):
                return
            try:
                found = await asyncio.to_thread(self._finder.find, words) if words else {}
            except Problem as problem:
                found = {word: set() for word in words}
                self._complain(f"Only titles are searched. {problem}")
            before, self._listed_for = self._listed_for, wanted
            rows = self.catalog.rows(order, filters, found)
            self._show(Listing(rows, _title(order, filters), order, before is None, before == wanted))


def _title(order: Order, filters: dict[str, str]) -> str:
    by = f"Sorted by {'time' if order.by == 'when' else order.by}{', reversed' if order.reverse else ''}"
    return " · ".join((by, *(f"{facet} {formats.short_path(value) or 'unknown'}" for facet, value in filters.items())))
