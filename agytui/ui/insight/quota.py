"""Quota over time, with its resets."""

import math
import time
from datetime import date, datetime, timedelta

from textual.app import ComposeResult

from agytui import formats
from agytui.accounts import wording
from agytui.ledger.periods import Period, midnight
from agytui.supervisor.history.quota_courses import Course, Point, courses
from agytui.ui.insight.chart import Chart, Ink
from agytui.ui.insight.view import View
from agytui.ui.lines import level
from agytui.ui.pages.table import Column, Table

_LEFT, _RESET = Ink("left", "accent", "▄"), Ink("reset", "warn", "┊")
_TICK_WIDTH = 10
_COLUMNS: list[Column[Course]] = [
    Column("Account", 10, lambda it: it.account),
    Column("Bucket", 14, lambda it: it.bar.label),
    Column("Now", 7, lambda it: wording.figure(it.bar), right=True),
    Column("Lowest", 6, lambda it: (formats.percent(it.lowest), level(1 - it.lowest)), right=True),
    Column("Resets", 6, lambda it: f"{len(it.resets):,}", right=True),
    Column("Next", 0, lambda it: (wording.reset(it.bar, time.time()).partition(" · ")[0], "muted")),
]


class QuotaView(View[list[Course]]):
    TAB = "Quota"
    HINTS = (("row_down", "next bucket"),)
    NOTHING = (
        "No quota readings in this period. They come from agy's status line: {connect} on the dashboard connects it. "
        "{insight_longer} goes to a longer period."
    )

    def compose(self) -> ComposeResult:
        self._table = Table(_COLUMNS, lambda it: (it.account, it.bar.id), self.why_empty)
        self._table.title = "Buckets"
        self._chart = Chart(self._plot)
        yield self._chart
        yield self._table

    def fetch(self, period: Period) -> list[Course]:
        return courses(self.scene.survey.accounts, period, time.time())

    def take(self, data: list[Course], *, stay: bool) -> None:
        self._chart.display = bool(data)
        self._table.set_class(not data, "-alone")
        self._table.show(data)

    def on_table_moved(self) -> None:
        self._chart.redraw()

    def _plot(self, chart: Chart) -> str | None:
        if not (course := self._table.current):
            return self.why_empty()
        start = min([course.windows[0][0].at, *course.resets])
        end = max(start + formats.HOUR, min(self.period.until, max(time.time(), course.windows[-1][-1].at)))
        rows = chart.canvas[1]
        crowded = len(course.resets) * _TICK_WIDTH > chart.canvas[0]  # then whole lines would hide the level
        heights = [0.0] if crowded else [row / max(1, rows - 1) for row in range(rows)]
        reset_ink = _RESET._replace(pattern="▴") if crowded else _RESET
        for reset in course.resets:
            times = [reset - start] * len(heights)
            chart.plt.scatter(times, heights, marker=reset_ink.pattern, color=chart.colour(reset_ink.style))
        for window in course.windows:
            times, levels = _steps(window, start, (end - start) / chart.canvas[0] / 2)
            chart.plt.plot(times, levels, marker="hd", color=chart.colour(_LEFT.style))
        ticks = _ticks(start, end, chart.canvas[0] // _TICK_WIDTH)
        chart.plt.xlim(0, end - start)
        chart.plt.xticks([at - start for at in ticks], list(ticks.values()))
        chart.scale(1, (0, 0.25, 0.5, 0.75, 1) if rows > 12 else (0, 0.5, 1), formats.percent)
        chart.caption(
            f"{course.bar.label} left on {course.account}", ((_LEFT.pattern, _LEFT), (reset_ink.pattern, reset_ink))
        )
        return None


def _steps(window: list[Point], start: float, grain: float) -> tuple[list[float], list[float]]:
    """A level holds until the next reading. Of those within one `grain` of time, the first and last are drawn."""
    slots: dict[int, list[Point]] = {}
    for point in window:
        slots.setdefault(int((point.at - start) / grain), [point])[1:] = [point]
    times: list[float] = []
    levels: list[float] = []
    for point in (point for slot in slots.values() for point in slot):
        times += [point.at - start] * 2
        levels += [levels[-1] if levels else point.remaining, point.remaining]
    return times, levels


def _ticks(start: float, end: float, room: int) -> dict[float, str]:
    """On local hours, or on local midnights."""
    first = date.fromtimestamp(start)
    if end - start <= 2 * formats.DAY:
        moments, form = [midnight(first) + hour * formats.HOUR for hour in range(74)], "%H:%M"
    else:
        moments = [midnight(first + timedelta(day)) for day in range((date.fromtimestamp(end) - first).days + 1)]
        form = "%a %d" if len(moments) <= 7 else "%d %b"
    inside = [at for at in moments if start <= at <= end]
    return {at: f"{datetime.fromtimestamp(at):{form}}" for at in inside[:: math.ceil(len(inside) / max(1, room)) or 1]}
