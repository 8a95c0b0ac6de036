"""All conversations of all accounts, searched as the person types."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.timer import Timer
from textual.widgets import Input

from agytui import formats
from agytui.errors import Problem
from agytui.ledger.search import MAX_LENGTH, Match, words_of
from agytui.supervisor.catalog import SORTS, Catalog, Finder, Order, Row, excerpts, load_catalog
from agytui.ui.flows.desk import Desk
from agytui.ui.history.rows import columns, details, title_of
from agytui.ui.lines import joined
from agytui.ui.pages.page import Lines, Page
from agytui.ui.pages.table import Table

_MATCHES = 30
_FRAME = 1 / 60
_SETTLE = 0.04
"""While keys keep coming, the list is all that is drawn."""


@dataclass
class Browsing:
    """What the person has chosen, which is still there when they come back."""

    typed: str = ""
    order: Order = field(default_factory=Order)
    filters: dict[str, str] = field(default_factory=dict)
    conversation: str = ""


class SearchBox(Input):
    BINDINGS = [
        Binding("up", "screen.move(-1)"),
        Binding("down", "screen.move(1)"),
        Binding("pageup", "screen.page(-1)"),
        Binding("pagedown", "screen.page(1)"),
        Binding("enter", "screen.open", "Open the conversation", id="search_open"),
        Binding("tab", "screen.leave_search", "To the list, where letters are keys", id="search_leave"),
    ]


class HistoryScreen(Page):
    AUTO_FOCUS = "SearchBox"
    BINDINGS = [
        Binding("enter,l,right", "open", "Open it in the live-turn view, at the match", id="history_open"),
        Binding("slash,i", "search", "Search the titles and the full text", id="history_search"),
        Binding("n", "match(1)", "Next match in this conversation", id="history_next_match"),
        Binding("N", "match(-1)", "Previous match", id="history_previous_match"),
        Binding("s", "sort", "Sort by the next column", id="history_sort"),
        Binding("S", "reverse", "Reverse the order", id="history_reverse"),
        Binding("f", "filter", "Filter by state, account, model or workspace", id="history_filter"),
        Binding("c", "clear", "Clear the search and the filters", id="history_clear"),
        Binding("d", "on_chosen('history.dropped')", "What each summary dropped", id="history_dropped"),
        Binding("r", "on_chosen('history.resume')", "Resume it", id="history_resume"),
        Binding("h", "on_chosen('history.hand_off')", "Hand it off to a fresh conversation", id="history_handoff"),
        Binding("e", "on_chosen('history.export')", "Export it as Markdown", id="history_export"),
        Binding("y", "copy", "Copy its id", id="history_copy"),
    ]

    def __init__(self, desk: Desk, browsing: Browsing) -> None:
        super().__init__(desk)
        self.keep_current(self._reload, lambda: (self.account_names, self.scene.survey.live))
        self.browsing = browsing
        self.catalog: Catalog | None = None
        self.table = Table[Row]((), lambda row: row.item.listed.id, self._why_empty)
        self._finder = Finder()
        self._searching = asyncio.Lock()
        self._listed_for: object = None
        self._excerpts: tuple[str, list[Match], bool] = "", [], False
        self._match = 0
        self._settling: Timer | None = None
        self._box = SearchBox(browsing.typed, "Search everything that was said", max_length=MAX_LENGTH, compact=True)
        self._box.cursor_blink = False
        self._details = Lines(self.scene, self._draw_details, self._details_title, "details")

    def body(self) -> ComposeResult:
        yield self._box
        yield self.table
        yield self._details

    def heading(self) -> Text:
        count = formats.plural(len(self.catalog.items), "conversation") if self.catalog else ""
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
            await self._list()
            listed.set()

        self.run_worker(relist(), group="list")
        with self.app.batch_update(), suppress(TimeoutError):
            await asyncio.wait_for(listed.wait(), _FRAME)

    def on_table_moved(self) -> None:
        if self._settling:
            self._settling.stop()
        self._settling = self.set_timer(_SETTLE, lambda: self.run_worker(self._find_excerpts(), group="excerpts"))

    async def on_table_chosen(self) -> None:
        await self.action_open()

    def on_table_sorted(self, event: Table.Sorted) -> None:
        order = self.browsing.order
        self.browsing.order = Order(event.by, event.by == order.by and not order.reverse)
        self.relist()

    def relist(self) -> None:
        self.run_worker(self._list(), group="list")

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
        _, found, matched = self._excerpts
        if not matched:
            self.desk.tell("No match in this conversation's text." if self.browsing.typed else "Search first.")
            return
        self._match = (self._match + step) % len(found)
        self._details.redraw()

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
        await self._list()
        if row := self.table.current:
            if self._excerpts[0] != row.item.listed.id:
                await self._find_excerpts()
            conversation, found, matched = self._excerpts
            step = found[self._match].step if matched and conversation == row.item.listed.id else None
            self.flow("history.open_at", row.item.listed.path, step)

    async def action_on_chosen(self, flow: str) -> None:
        await self._list()
        if row := self.table.current:
            self.flow(flow, row.item.listed)

    def action_copy(self) -> None:
        if row := self.table.current:
            self.app.copy_to_clipboard(row.item.listed.id)
            self.desk.tell(f"Copied {row.item.listed.id}.")

    async def _reload(self, figures_changed: bool) -> None:
        if figures_changed or not self.catalog:
            self.catalog = await asyncio.to_thread(load_catalog, self.account_names)
            self.table.columns = columns(self.catalog.items.values())
        self._finder = Finder()
        await self._list(again=True)
        self.redraw()

    async def _list(self, *, again: bool = False) -> None:
        """One search at a time, and each for the newest words, so that fast typing builds no queue."""
        async with self._searching:
            words, order, filters = wanted = (
                words_of(self.browsing.typed),
                self.browsing.order,
                {**self.browsing.filters},
            )
            if not self.catalog or (wanted == self._listed_for and not again):
                return
            try:
                found = await asyncio.to_thread(self._finder.find, words) if words else {}
            except Problem as problem:
                found = {word: set() for word in words}
                self.desk.tell(f"Only titles are searched. {problem}", "warn")
            rows, first = self.catalog.rows(order, filters, found), self._listed_for is None
            stay, self._listed_for = first or wanted == self._listed_for, wanted
            narrowed = (f"{facet} {formats.short_path(value) or 'unknown'}" for facet, value in filters.items())
            self.table.title = " · ".join(
                (f"Sorted by {'time' if order.by == 'when' else order.by}{', reversed' * order.reverse}", *narrowed)
            )
            self.table.sorted_by = order
            self.table.show(rows, stay=stay, on=self.browsing.conversation if first else None)
            if not stay:
                self._excerpts = "", [], False
                if rows and not rows[0].matches:
                    self.table.go_to(next(number for number, row in enumerate(rows) if row.matches))

    async def _find_excerpts(self) -> None:
        if row := self.table.current:
            wanted = self.browsing.conversation = row.item.listed.id
            found, typed = (wanted, list[Match](), False), self.browsing.typed
            with suppress(Problem):  # the search, or the heading, says so
                found = wanted, *await asyncio.to_thread(excerpts, wanted, words_of(typed), _MATCHES)
            if found != self._excerpts and (wanted, typed) == (self.browsing.conversation, self.browsing.typed):
                self._excerpts, self._match = found, 0
        self._details.redraw()

    def _details_title(self) -> str:
        row, (conversation, found, matched) = self.table.current, self._excerpts
        if row and matched and conversation == row.item.listed.id:
            return f"{title_of(row.item)} · match {self._match + 1} of {len(found)}{'+' * (len(found) == _MATCHES)}"
        return title_of(row.item) if row else ""

    def _draw_details(self, width: int, height: int) -> list[Text]:
        row, (conversation, found, matched) = self.table.current, self._excerpts
        if not row:
            return []
        shown = found if conversation == row.item.listed.id else []
        return details(row.item, shown, self._match if matched else None, width, height)

    def _why_empty(self) -> str:
        if self.problem or not self.catalog:
            return self.problem or "Reading the ledger…"
        if not self.catalog.items:
            first = "No conversations yet. Run agy anywhere, or go back and type a prompt."
            return "Indexing your conversations…" if self.scene.indexing.total else first
        if self.archive and self.archive.progress and self.browsing.typed:
            return "No match so far. The text is still being read, newest first."
        return "No conversation matches. Try fewer words, or clear the search and the filters with c in the list."
