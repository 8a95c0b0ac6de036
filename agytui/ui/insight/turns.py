"""Each turn's cost, and what it went on."""

import asyncio
import time
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from agytui import formats
from agytui.ledger.periods import Period
from agytui.ledger.store import open_ledger
from agytui.ledger.turn_costs import TurnCost, add_prompts, turn_costs
from agytui.ui.insight.chart import INKS, Chart
from agytui.ui.insight.view import View
from agytui.ui.lines import joined
from agytui.ui.pages import bindings
from agytui.ui.pages.page import Lines
from agytui.ui.pages.table import Column, Table

_HEADINGS = {
    "cache_read": "Cache",
    "thinking": "Think",
    "retries": "Retry",
    "subagents": "Agents",
    "compaction": "Comp.",
}
_FIRST_PAGE = 30
_SORTS = ("total", *INKS, "at")


def _figure(part: str, turn: TurnCost) -> tuple[str, str]:
    return (turn.figure(part), INKS[part].style) if getattr(turn.cost, part) else ("·", "rule")


def _said(turn: TurnCost) -> tuple[str, str]:
    return (turn.prompt, "") if turn.prompt else (turn.title or ("(untitled)" if turn.path else "(deleted)"), "muted")


_COLUMNS: list[Column[TurnCost]] = [
    Column("Began", 12, lambda turn: (formats.clock(turn.at, time.time()), "muted"), sort="at"),
    Column("Prompt", 0, _said),
    Column("Total", 6, lambda turn: turn.figure("total"), right=True, sort="total"),
    *(
        Column(_HEADINGS.get(part, part.title()), 7, partial(_figure, part), True, 112 if number > 1 else 70, part)
        for number, part in enumerate(INKS)
    ),
]


class TurnsView(View[list[TurnCost]]):
    TAB = "Turns"
    HINTS = ("turns_open", "open"), ("turns_sort", "sort"), ("insight_cache", "cache reads")
    BINDINGS = [*bindings.TURNS]

    def compose(self) -> ComposeResult:
        self._table = Table(_COLUMNS, lambda it: (it.conversation, it.step, it.at), self.why_empty)
        self._table.sorted_by = "total", False
        self._chart = Chart(self._plot)
        self._details = Lines(self.scene, self._describe, self._title, "details")
        yield self._chart
        yield self._table
        yield self._details

    def fetch(self, period: Period) -> list[TurnCost]:
        with open_ledger() as db:
            turns = turn_costs(db, period)
        add_prompts(turns[:_FIRST_PAGE])
        return turns

    def take(self, data: list[TurnCost], *, stay: bool) -> None:
        self._chart.display = self._details.display = bool(data)
        self._list(data, stay=stay)

    def summary(self) -> str:
        return formats.plural(len(self._table.rows), "turn") if self._table.rows else ""

    def on_table_moved(self) -> None:
        self._chart.redraw()
        self._details.redraw()
        if wanting := [turn for turn in self._table.in_view if turn.path and not turn.prompt]:
            self.run_worker(self._add_prompts(wanting), group="prompts")

    def on_table_chosen(self) -> None:
        self.action_open()

    def on_table_sorted(self, event: Table.Sorted) -> None:
        by, reverse = self._table.sorted_by
        self._table.sorted_by = event.by, event.by == by and not reverse
        self._list(list(self._table.rows), stay=False)

    def action_sort(self) -> None:
        self.on_table_sorted(Table.Sorted(_SORTS[(_SORTS.index(self._table.sorted_by[0]) + 1) % len(_SORTS)]))

    def action_open(self) -> None:
        if turn := self._table.current:
            self.page.flow("history.open_at", turn.path, turn.step)

    def _list(self, turns: list[TurnCost], *, stay: bool) -> None:
        by, reverse = self._table.sorted_by
        turns.sort(key=lambda turn: getattr(turn.cost if by in INKS else turn, by), reverse=not reverse)
        what = "Newest" if by == "at" else "Most expensive" if by == "total" else f"Most {INKS[by].label}"
        self._table.title = f"{what} {'last' if reverse else 'first'}"
        self._table.show(turns, stay=stay)

    async def _add_prompts(self, turns: list[TurnCost]) -> None:
        await asyncio.to_thread(add_prompts, turns)
        self._table.redraw()

    def _plot(self, chart: Chart) -> str | None:
        table, room = self._table, max(1, chart.canvas[0] // 6)
        if not table.rows:
            return self.why_empty()
        first = table.cursor // room * room
        turns = table.rows[first : first + room]
        labels = [f"[{n + 1}]" if n == table.cursor else f"{n + 1}" for n in range(first, first + len(turns))]
        parts = [part for part in INKS if self.looking.cache or part != "cache_read"]
        series = {part: [getattr(turn.cost, part) for turn in turns] for part in parts}
        title = "Tokens of each turn" + ("" if self.looking.cache else ", without its cache reads")
        chart.stacked_bars(title, labels, series, INKS, marked=table.cursor - first)
        return None

    def _title(self) -> str:
        turn = self._table.current
        return f"{turn.conversation[:8]} {turn.title}" if turn else ""

    def _describe(self, width: int, height: int) -> list[Text]:
        if not (turn := self._table.current):
            return []
        parts = [
            Text.assemble((turn.figure(part), ink.style), (f" {ink.label}", "muted")) for part, ink in INKS.items()
        ]
        total = Text.assemble(
            (f"{turn.figure('total')} tokens", "bold"), (f" in {formats.plural(turn.calls, 'call')}", "muted")
        )
        if (line := joined((total, *parts))).cell_len <= width:
            return [
                line,
                Text("~ marks a compaction whose tokens agy did not report." if turn.estimated else "", "muted"),
            ]
        return [joined((total, *parts[:3])), joined(parts[3:])]
