"""Tokens by day, model, project and account."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal

from agytui import formats
from agytui.ledger import reports
from agytui.ledger.periods import Period
from agytui.ledger.reports import Slice
from agytui.ledger.store import open_ledger
from agytui.supervisor.history import spending
from agytui.supervisor.history.spending import SPLITS, Split
from agytui.ui.insight.chart import INKS, Chart, Ink, inks_for, ranking
from agytui.ui.insight.view import View
from agytui.ui.pages import bindings
from agytui.ui.pages.page import Lines


class TokensView(View[list[Slice]], can_focus=True):
    TAB = "Tokens"
    HINTS = ("tokens_split", "split by"), ("insight_cache", "cache reads")
    BINDINGS = [*bindings.TOKENS]

    _slices: list[Slice] = []

    def compose(self) -> ComposeResult:
        yield Chart(self._plot)
        with Horizontal(classes="rankings"):
            for split in SPLITS[1:]:
                yield Lines(self.scene, partial(self._rank, split), partial(str, f"By {split}"), f"details {split}")

    def fetch(self, period: Period) -> list[Slice]:
        with open_ledger() as db:
            return reports.slices(db, period)

    def take(self, data: list[Slice], *, stay: bool) -> None:
        self._slices = data

    def summary(self) -> str:
        total = sum(spent.usage.total for spent in self._slices)
        cached = sum(spent.usage.cache_read for spent in self._slices)
        return f"{formats.tokens(total)} tokens · {formats.percent(cached / total)} cached" if total else ""

    def action_split(self, step: int) -> None:
        self.looking.split = SPLITS[(SPLITS.index(self.looking.split) + step) % len(SPLITS)]
        self.redraw()

    def _plot(self, chart: Chart) -> str | None:
        split, cache = self.looking.split, self.looking.cache
        if not self._slices:
            chart.caption("Tokens")
            return self.why_empty()
        names = self.page.account_names
        unit, labels, series = spending.timeline(
            self._slices, self.period, split, names, cache=cache, room=chart.canvas[0]
        )
        title = f"Tokens by {unit} and {split}" + ("" if cache else ", without cache reads")
        chart.stacked_bars(title, labels, series, INKS if split == "kind" else inks_for(series))
        return None

    def _rank(self, split: Split, width: int, height: int) -> list[Text]:
        totals = spending.ranking(self._slices, split, self.page.account_names, cache=self.looking.cache)
        rows = list(totals.items())
        if len(rows) > height:
            rest = rows[height - 1 :]
            rows = [*rows[: height - 1], (f"{len(rest)} others", sum(tokens for _, tokens in rest))]
        inks = inks_for(totals) if split == self.looking.split else {}
        shown = [
            (inks.get(name) or Ink(name, "muted" if inks else "accent", ""), n, formats.tokens(n)) for name, n in rows
        ]
        return ranking(shown, width)
