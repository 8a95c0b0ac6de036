"""Where the quota went: four views of one period."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from typing import Any

from rich.text import Text
from textual.app import ComposeResult

from agytui.errors import Problem
from agytui.ledger.periods import Period
from agytui.supervisor.history.spending import SPANS, period_of
from agytui.ui.flows.desk import Desk
from agytui.ui.insight.quota import QuotaView
from agytui.ui.insight.tokens import TokensView
from agytui.ui.insight.turns import TurnsView
from agytui.ui.insight.view import Looking, View
from agytui.ui.insight.waste import WasteView
from agytui.ui.lines import spread
from agytui.ui.pages import bindings
from agytui.ui.pages.page import Lines, Page, choices
from agytui.ui.pages.table import Table

_VIEWS: tuple[type[View[Any]], ...] = (TokensView, QuotaView, TurnsView, WasteView)


class InsightScreen(Page):
    AUTO_FOCUS = ""
    BINDINGS = [*bindings.INSIGHT]

    def __init__(self, desk: Desk, looking: Looking) -> None:
        super().__init__(desk)
        self.keep_current(self._reload, lambda: (self.scene.survey.accounts, date.today()))
        self.looking = looking
        self._views = [view(self, looking) for view in _VIEWS]
        self._loading = asyncio.Lock()
        self._current: tuple[View[Any], Period] | None = None

    @property
    def view(self) -> View[Any]:
        return self._views[self.looking.view]

    @property
    def _period(self) -> Period:
        return period_of(self.looking.span, time.time())

    def body(self) -> ComposeResult:
        yield Lines(self.scene, self._draw_spans, classes="bar")
        for view in self._views:
            view.display = view is self.view
            yield view

    def heading(self) -> Text:
        names = [f"{number} {view.TAB}" for number, view in enumerate(_VIEWS, 1)]
        return Text.assemble(("Insight", "bold"), "  ", choices(names, names[self.looking.view], "view"))

    def hints(self) -> Iterable[tuple[str, str]]:
        return ("insight_next", "view"), ("insight_shorter", "shorter"), ("insight_longer", "longer"), *self.view.HINTS

    def on_mount(self) -> None:
        self._focus_view()

    def action_view(self, number: int) -> None:
        self.looking.view = number
        for view in self._views:
            view.display = view is self.view
        self._focus_view()
        self._changed()

    def action_next_view(self, step: int) -> None:
        self.action_view((self.looking.view + step) % len(_VIEWS))

    def action_span(self, number: int) -> None:
        self.looking.span = list(SPANS)[max(0, min(number, len(SPANS) - 1))]
        self._changed()

    def action_next_span(self, step: int) -> None:
        self.action_span(list(SPANS).index(self.looking.span) + step)

    def action_cache(self) -> None:
        self.looking.cache = not self.looking.cache
        self.view.redraw()

    def redraw(self) -> None:
        super().redraw()
        self.view.redraw()

    def _focus_view(self) -> None:
        self.set_focus(next(iter(self.view.query(Table)), self.view))

    def _changed(self) -> None:
        async def load() -> None:
            with suppress(Problem):  # the archive meets it too, and reports it
                await self._load(again=False)

        if self.view.period != self._period:  # figures of one period never stand under the name of another
            self.view.loaded = False
            self.view.take([], stay=False)
        self.redraw()
        self.run_worker(load(), group="load")

    async def _reload(self, figures_changed: bool) -> None:
        await self._load(again=figures_changed or self.view.READS_TEXT)

    async def _load(self, *, again: bool) -> None:
        async with self._loading:
            view, period = wanted = self.view, self._period
            if again or wanted != self._current or not view.loaded:
                data = await asyncio.to_thread(view.fetch, period)
                if period == self._period:
                    stay, view.period, view.loaded, self._current = view.loaded, period, True, wanted
                    view.take(data, stay=stay)
                    self.redraw()

    def _draw_spans(self, width: int, height: int) -> list[Text]:
        spans = Text(" Period ", "muted") + choices(SPANS, self.looking.span, "span")
        return [spread(spans, Text(f"{self.view.summary()} ", "muted"), width)]
