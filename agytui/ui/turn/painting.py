"""Turns a row of the live turn into a line of the screen."""

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from textual.selection import Selection
from textual.strip import Strip

from agytui.ui.turn.viewport import Place

LINES_PER_BLOCK = 2**20
"""Textual selects by line number. Ours are made of the block and the line in it, so they stay put while scrolling."""

Row = tuple[Place | None, Strip, str]
"""Its place, its text, and its two margin marks."""


def paint(row: Row, width: int, console: Console, selection: Selection | None, *, offsets: bool) -> Strip:
    place, strip, marks = row
    margin = Strip([Segment(marks[0], console.get_style("accent"))], 1)
    strip = strip.adjust_cell_length(max(0, width - 2))
    if place:
        number = place[0] * LINES_PER_BLOCK + place[1]
        if selection and (span := selection.get_span(number)):
            strip = _highlighted(strip, *span)
        if offsets:
            margin, strip = margin.apply_offsets(0, number), strip.apply_offsets(0, number)
    return Strip([*margin, *strip, Segment(marks[1], console.get_style("rule"))], max(2, width))


def _highlighted(strip: Strip, start: int, end: int) -> Strip:
    """The span is in characters, and a strip is cut in cells."""
    text = strip.text
    first, last = cell_len(text[:start]), cell_len(text if end < 0 else text[:end])
    picked = Strip(Segment.apply_style(strip.crop(first, last), post_style=Style(reverse=True)))
    return Strip.join([strip.crop(0, first), picked, strip.crop(last)])
