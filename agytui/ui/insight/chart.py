"""Plots in the theme's colours. Without colour, each series has a pattern of its own."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, product
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text
from textual.app import RenderResult
from textual.content import Content
from textual_plotext import PlotextPlot

from agytui import formats
from agytui.ui.lines import EIGHTHS, joined, spread
from agytui.ui.pages.table import fit

_LABEL = 5
_LONGEST_LABEL = 24
_SMALLEST = 24, 4


class Ink(NamedTuple):
    label: str
    style: str
    pattern: str


INKS = {
    "cache_read": Ink("cache", "accent", "░"),
    "input": Ink("input", "warn", "█"),
    "answer": Ink("answer", "good", "▓"),
    "thinking": Ink("thinking", "second", "▒"),
    "retries": Ink("retries", "bad", "x"),
    "subagents": Ink("subagents", "third", "+"),
    "compaction": Ink("compaction", "muted", "#"),
}
_DISTINCT = ("cache_read", "input", "answer", "thinking", "retries", "subagents", "compaction")


def inks_for(names: Iterable[str]) -> dict[str, Ink]:
    """For groups that have no colour of their own."""
    return {name: ink._replace(label=name) for name, ink in zip(names, map(INKS.__getitem__, _DISTINCT), strict=False)}


class Chart(PlotextPlot):
    """`draw` fills it, or gives the reason why there is nothing to plot."""

    ALLOW_SELECT = False

    def __init__(self, draw: Callable[["Chart"], str | None]) -> None:
        super().__init__()
        self._draw = draw
        self._why_not: str | None = " "
        self.set_reactive(PlotextPlot.theme, "textual-clear")

    @property
    def canvas(self) -> tuple[int, int]:
        """The cells inside the axes."""
        return self.size.width - _LABEL - 1, self.size.height - 2

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.redraw())

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        self.plt.clear_figure()
        self.plt.xaxes(True, False)
        self.plt.yaxes(True, False)
        fits = self.size.width >= _SMALLEST[0] and self.size.height >= _SMALLEST[1]
        self._why_not = self._draw(self) if fits else "Too small for a plot."
        self.refresh()

    def render(self) -> RenderResult:
        return Content(self._why_not) if self._why_not else super().render()

    def caption(self, title: str, legend: Iterable[tuple[str, Ink]] = ()) -> None:
        """The legend has a mark and an ink for each entry."""
        keys = list(legend)
        room = self.size.width - 2
        for most, gap in product(range(_LONGEST_LABEL, 3, -1), ("  ", " ")):
            labels = ((mark, ink.style, fit(ink.label, most, tail=True).rstrip()) for mark, ink in keys)
            entries = (Text.assemble((mark, style), " ", (label, "muted")) for mark, style, label in labels)
            line = joined(entries, gap=gap)
            if line.cell_len <= room:
                break
        self.border_title = Content(title)
        self.border_subtitle = Content.from_rich_text(line, self.app.console) if keys else None

    def mark(self, ink: Ink) -> str:
        return ink.pattern if self.app.no_color else "█"

    def colour(self, style: str) -> tuple[int, int, int]:
        colour = self.app.console.get_style(style).color
        red, green, blue = colour.get_truecolor() if colour else (128, 128, 128)
        return red, green, blue

    def scale(self, top: float, levels: Sequence[float], label: Callable[[float], str]) -> None:
        self.plt.ylim(0, top)
        self.plt.yticks(list(levels), [label(level).rjust(_LABEL) for level in levels])

    def stacked_bars(
        self,
        title: str,
        labels: Sequence[str],
        series: Mapping[str, Sequence[int]],
        inks: Mapping[str, Ink],
        marked: int = 0,
    ) -> None:
        """Cell by cell, since plotext's own bars give a part of nothing a whole row and differ in width.

        Where there is no room for every label, the `marked` one is among those shown.
        """
        width, height = self.canvas
        stacks = [list(accumulate(parts)) for parts in zip(*series.values(), strict=True)]
        row = _round_up(max(1, *(stack[-1] for stack in stacks)) / height)
        pitch = max(1, min(width // len(labels), 16))
        thick, names = max(1, pitch - math.ceil(pitch / 4)), list(series)
        left = (width - pitch * len(labels) + pitch - thick + 1) // 2
        cells: defaultdict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
        for number, stack in enumerate(stacks):
            for y in range(math.ceil(stack[-1] / row)):
                low, high = y * row, min((y + 1) * row, stack[-1])
                shares = [min(top, high) - max(bottom, low) for bottom, top in zip((0, *stack), stack, strict=False)]
                name, eighths = names[shares.index(max(shares))], max(1, round(8 * (high - low) / row))
                mark = self.mark(inks[name]) if eighths == 8 else EIGHTHS[eighths]
                cells[name, mark] += ((left + number * pitch + x, y) for x in range(thick))
        for (name, mark), found in cells.items():
            self.plt.scatter(*map(list, zip(*found, strict=True)), marker=mark, color=self.colour(inks[name].style))
        every = math.ceil((max(map(len, labels)) + 2) / pitch)
        named = range(marked % every, len(labels), every)
        self.plt.xlim(0, width - 1)
        self.plt.xticks([left + n * pitch + (thick - 1) // 2 for n in named], [labels[n] for n in named])
        apart = 5 if height >= 14 else 2
        levels = range(apart - 1, height, apart)
        self.scale(max(1, height - 1), levels, lambda y: formats.tokens(round((y + 1) * row)))
        self.caption(title, ((self.mark(inks[name]), inks[name]) for name in names if any(series[name])))


def ranking(rows: Sequence[tuple[Ink, int, str]], width: int) -> list[Text]:
    """A line for each: its label, its share as a bar and a percentage where there is room, and its figure."""
    total = sum(value for _, value, _ in rows)
    figures = max((len(figure) for *_, figure in rows), default=0)
    labels = max((cell_len(ink.label) for ink, *_ in rows), default=0)
    labels = max(1, min(labels, _LONGEST_LABEL, width - figures - 1))
    room = width - labels - figures - len("  100% ")
    lines = []
    for ink, value, figure in rows:
        share = value / total if total else 0
        filled, empty = formats.bar(share, room) if room >= 3 else ("", "")
        bar = ("━" * len(filled), ink.style), ("╌" * len(empty), "rule")
        left = Text.assemble(fit(ink.label, labels, tail=True), " " if room >= 3 else "", *bar)
        percent = f" {formats.percent(share):>4}" if room >= -1 else ""
        lines.append(spread(left, Text.assemble(f"{figure:>{figures}}", (percent, "muted")), width))
    return lines


def _round_up(value: float) -> float:
    """To a figure that reads well on an axis."""
    unit = 10.0 ** math.floor(math.log10(max(1, value)))
    return next(step * unit for step in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10) if step * unit >= value)
