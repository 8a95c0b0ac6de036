"""A table that draws only the rows in view, so that its length costs nothing."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Generic, NamedTuple, TypeVar

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from agytui.ui.lines import wrapped
from agytui.ui.pages import bindings
from agytui.ui.pane import Drawn

R = TypeVar("R")
Line = list[tuple[str, str]]
"""Pieces of text, each with the names of its styles."""

_WHEEL = 3
_GAP = 2
_MARGINS = 3
"""The cursor's mark and the scroll bar."""


class Column(NamedTuple, Generic[R]):
    name: str
    width: int
    """0 takes what the others leave."""
    cell: Callable[[R], str | tuple[str, str]]
    """The text, with or without a style."""
    right: bool = False
    needs: int = 0
    """The width of table below which it is left out."""
    sort: str = ""
    tail: bool = False
    """A path in it is cut at the start."""


class Table(Drawn, Generic[R], can_focus=True):
    ALLOW_SELECT = False
    BINDINGS = [*bindings.TABLE]

    class Moved(Message):
        """The cursor is on another row, or the rows in view are others."""

    class Chosen(Message):
        """A row was clicked twice."""

    class Sorted(Message):
        def __init__(self, by: str) -> None:
            super().__init__()
            self.by = by

    def __init__(self, columns: Sequence[Column[R]], key: Callable[[R], Hashable], empty: Callable[[], str]) -> None:
        super().__init__()
        self.columns = columns
        self.rows: Sequence[R] = ()
        self.cursor = 0
        self.top = 0
        self.title = ""
        self.sorted_by = "", False
        self._key = key
        self._empty = empty
        self._drawn: list[Line] = []
        self._style: Callable[[str], Style] = Style.parse

    @property
    def current(self) -> R | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def room(self) -> int:
        return max(1, self.size.height - 1)

    @property
    def in_view(self) -> Sequence[R]:
        return self.rows[self.top : self.top + self.room]

    def show(self, rows: Sequence[R], *, stay: bool = True, on: Hashable = None) -> None:
        """With `stay`, the cursor keeps to its row, or goes to the one with the key `on`."""
        key = on or (None if self.current is None else self._key(self.current))
        at = next((number for number, row in enumerate(rows) if self._key(row) == key), 0) if stay and key else 0
        self.rows, self.top = rows, self.top + at - self.cursor
        self.go_to(at)

    def go_to(self, cursor: int) -> None:
        self.cursor = max(0, min(cursor, len(self.rows) - 1))
        self.redraw()
        self.post_message(self.Moved())

    def redraw(self) -> None:
        self.set_titles(self.title, f"{self.cursor + 1:,} of {len(self.rows):,}" if self.rows else "")
        if self.size.width and (lines := self._lines(self.size.width)) != self._drawn:
            self._drawn = lines
            self.refresh()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.rows) + 1

    def render_lines(self, crop: Region) -> list[Strip]:
        base, named = self.rich_style, self.app.console.get_style
        self._style = cache(lambda names: sum(map(named, names.split()), base))
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = self._drawn[y] if y < len(self._drawn) else ()
        strip = Strip([Segment(text, self._style(names)) for text, names in line])
        return strip.adjust_cell_length(self.size.width, self._style(""))

    def _lines(self, width: int) -> list[Line]:
        room, count = self.room, len(self.rows)
        self.top = max(0, min(max(self.top, self.cursor - room + 1), self.cursor, count - room))
        if not count:
            return [
                [],
                *([(f"  {line.plain}", "muted")] for line in wrapped(self.app.console, self._empty(), width - 4)),
            ]
        columns = self._fitted(width)
        thumb = range(self.top * room // count, -(-(self.top + room) * room // count)) if count > room else ()
        lines = [_line([(column, (self._heading(column), "muted")) for column in columns], here=False)]
        for number, row in enumerate(self.in_view):
            line = _line([(column, column.cell(row)) for column in columns], here=self.top + number == self.cursor)
            lines.append([*line, ("▐", "rule")] if number in thumb else line)
        return lines

    def action_move(self, step: int) -> None:
        self.go_to(self.cursor + step)

    def action_page(self, step: int) -> None:
        self.top += step * self.room
        self.go_to(self.cursor + step * self.room)

    def action_end(self, last: int) -> None:
        self.go_to(len(self.rows) * last)

    def on_resize(self) -> None:
        self.go_to(self.cursor)

    def on_mouse_scroll_up(self) -> None:
        self.top -= _WHEEL
        self.action_move(-_WHEEL)

    def on_mouse_scroll_down(self) -> None:
        self.top += _WHEEL
        self.action_move(_WHEEL)

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is None or not self.rows:
            return
        if at.y == 0:
            edge = 1
            for column in self._fitted(self.size.width):
                if column.sort and edge <= at.x < edge + column.width + _GAP:
                    self.post_message(self.Sorted(column.sort))
                edge += column.width + _GAP
        elif at.x == self.size.width - 1 and len(self.rows) > self.room:
            self.go_to((at.y - 1) * len(self.rows) // max(1, self.room - 1))
        elif self.top + at.y <= len(self.rows):
            self.go_to(self.top + at.y - 1)
            if event.chain == 2:
                self.post_message(self.Chosen())

    def _fitted(self, width: int) -> list[Column[R]]:
        columns = [column for column in self.columns if width >= column.needs]
        spare = width - _MARGINS + _GAP - sum(column.width + _GAP for column in columns)
        loose = [column for column in columns if not column.width]
        widths = iter(max(4, (spare + number) // len(loose)) for number in reversed(range(len(loose))))
        return [column if column.width else column._replace(width=next(widths)) for column in columns]

    def _heading(self, column: Column[R]) -> str:
        by, reverse = self.sorted_by
        return column.name + (("▴" if reverse else "▾") if by and column.sort == by else "")


def fit(text: str, width: int, *, right: bool = False, tail: bool = False) -> str:
    """Exactly this many cells."""
    spare = width - cell_len(text)
    if spare >= 0:
        return " " * spare + text if right else text + " " * spare
    if tail and (marks := [at for at, char in enumerate(text) if char in "/\\"]):
        start = next((at for at in marks if cell_len(text[at:]) < width), marks[-1])
        return fit(f"…{text[start:]}", width)  # it still looks like a path, which is what the privacy key hides
    return set_cell_size(set_cell_size(text, max(0, width - 1)).rstrip() + "…", width)


def _line(cells: Sequence[tuple[Column[R], str | tuple[str, str]]], *, here: bool) -> Line:
    marked = " shaded bold" if here else ""
    line = [("▌" if here else " ", f"accent{marked}")]
    for number, (column, cell) in enumerate(cells, 1):
        text, style = (cell, "") if isinstance(cell, str) else cell
        shown = fit(text.replace("\n", " ").replace("\t", " "), column.width, right=column.right, tail=column.tail)
        line.append((shown + " " * (_GAP if number < len(cells) else 1), style + marked))
    return line
