"""All conversations of all accounts, searched as the person types."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Input

from agytui import formats
from agytui.ledger.search import MAX_LENGTH
from agytui.supervisor.history.catalog import SORTS, Order, Row
from agytui.ui.bursts import Debounce, LineEditor
from agytui.ui.flows.desk import Desk
from agytui.ui.history.details import Details
from agytui.ui.history.rows import columns
from agytui.ui.history.search import Browsing, Listing, Search
from agytui.ui.lines import joined
from agytui.ui.pages import bindings
from agytui.ui.pages.page import Page
from agytui.ui.pages.table import Table

_NO_MATCH = "No conversation matches. Try fewer words. In the list, {history_clear} clears the search and the filters."
_FRAME = 1 / 60
_SETTLE = 0.04
"""While keys keep coming, the list is all that is drawn."""


class SearchBox(LineEditor):
    BINDINGS = [*bindings.SEARCH_BOX]


class HistoryScreen(Page):
    AUTO_FOCUS = "SearchBox"
    BINDINGS = [*bindings.HISTORY]

    def __init__(self, desk: Desk, browsing: Browsing) -> None:
        super().__init__(desk)
        self.keep_current(self._reload, lambda: (self.account_names, self.scene.survey.live))
        self.browsing = browsing
        self.search = Search(browsing, self._show, lambda text: desk.tell(text, "warn"))
        self.table = Table[Row]((), lambda row: row.item.listed.id, self._why_empty)
        self._box = SearchBox(browsing.typed, "Search everything that was said", max_length=MAX_LENGTH, compact=True)
        self._box.cursor_blink = False
        self._details = Details(self.scene, self.table, browsing)
        self._settling = Debounce(self, _SETTLE, lambda: self.run_worker(self._details.look_up(), group="excerpts"))

    def body(self) -> ComposeResult:
        yield self._box
        yield self.table
        yield self._details

    def heading(self) -> Text:
        catalog = self.search.catalog
        count = formats.plural(len(catalog.items), "conversation") if catalog else ""
        return joined((Text("History", "bold"), Text(count, "muted")))

    def hints(self) -> Iterable[tuple[str, str]]:
        if self._box.has_focus:
            return ("search_open", "open"), ("search_leave", "sort, filter, resume, export…")
        return (
            *(("history_open", "open"), ("history_search", "search"), ("history_sort", "sort")),
            *(("history_filter", "filter"), ("history_dropped", "dropped"), ("history_resume", "resume")),
            *(("history_export", "export"), ("history_handoff", "hand off"), ("history_next_match", "next match")),
        )

    async def on_input_changed(self, event: Input.Changed) -> None:
        """A quick answer is drawn in the same frame as the letter. A slow one does not hold the letter up."""
        self.browsing.typed = event.value
        listed = asyncio.Event()

        async def relist() -> None:
            await self.search.run()
            listed.set()

        self.run_worker(relist(), group="list")
        with self.app.batch_update(), suppress(TimeoutError):
            await asyncio.wait_for(listed.wait(), _FRAME)

    def on_table_moved(self) -> None:
        self._settling.restart()

    async def on_table_chosen(self) -> None:
        await self.action_open()

    def on_table_sorted(self, event: Table.Sorted) -> None:
        order = self.browsing.order
        self.browsing.order = Order(event.by, event.by == order.by and not order.reverse)
        self.relist()

    def relist(self) -> None:
        self.run_worker(self.search.run(), group="list")

    def action_close(self) -> None:
        if self._box.has_focus and self._box.value:
            self.action_leave_search()
        else:
            self.dismiss()

    def action_search(self) -> None:
        self._box.focus()

    def action_leave_search(self) -> None:
        self.set_focus(self.table)

    def action_move(self, step: int) -> None:
        self.table.action_move(step)

    def action_page(self, step: int) -> None:
        self.table.action_page(step)

    def action_match(self, step: int) -> None:
        if self._details.match:
            self._details.move(step)
        else:
            self.desk.tell("No match in this conversation's text." if self.browsing.typed else "Search first.")

    def action_sort(self) -> None:
        names = list(SORTS)
        self.browsing.order = Order(names[(names.index(self.browsing.order.by) + 1) % len(names)])
        self.relist()

    def action_reverse(self) -> None:
        self.on_table_sorted(Table.Sorted(self.browsing.order.by))

    def action_filter(self) -> None:
        self.flow("history.choose_filter", self)

    def action_clear(self) -> None:
        self.browsing.filters.clear()
        self._box.value = self.browsing.typed = ""
        self.relist()

    async def action_open(self) -> None:
        self.browsing.typed = self._box.value  # Enter may come before the last letters have been looked up
        await self.search.run()
        if row := self.table.current:
            if not self._details.is_current:
                await self._details.look_up()
            match = self._details.match
            self.flow("history.open_at", row.item.listed.path, match.step if match else None)

    async def action_on_chosen(self, flow: str) -> None:
        await self.search.run()
        if row := self.table.current:
            self.flow(flow, row.item.listed)

    def action_copy(self) -> None:
        if row := self.table.current:
            self.app.copy_to_clipboard(row.item.listed.id)
            self.desk.tell(f"Copied {row.item.listed.id}.")

    async def _reload(self, figures_changed: bool) -> None:
        if figures_changed or not self.search.catalog:
            catalog = await self.search.load(self.account_names)
            self.table.columns = columns(catalog.items.values())
        await self.search.run_afresh()
        self.redraw()

    def _show(self, listing: Listing) -> None:
        rows, stay = listing.rows, listing.is_first or listing.is_update
        self.table.title, self.table.sorted_by = listing.title, listing.order
        self.table.show(rows, stay=stay, on=self.browsing.conversation if listing.is_first else None)
        if not stay:
            self._details.forget()
            if rows and not rows[0].matches:
                self.table.go_to(next(number for number, row in enumerate(rows) if row.matches))

    def _why_empty(self) -> str:
        if self.problem or not self.search.catalog:
            return self.problem or "Reading the ledger…"
        if not self.search.catalog.items:
            first = "No conversations yet. Run agy anywhere, or go back and type a prompt."
            return "Indexing your conversations…" if self.scene.indexing.total else first
        if self.archive and self.archive.progress and self.browsing.typed:
            return "No match so far. The text is still being read, newest first."
        return self.scene.keys.fill(_NO_MATCH)
