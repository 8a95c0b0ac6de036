"""Markdown, rendered piece by piece so that a growing reply redraws only its end."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown, TableElement
from rich.syntax import Syntax
from rich.text import Text
from textual.strip import Strip

from agytui.ui.lines import to_strip, wrapped

_CODE_LINES = 40
_MARKDOWN_LIMIT = 12_000
_NUMBERED = re.compile(r"\d{1,9}[.)] ")
_FENCE = re.compile(r"(`{3,}|~{3,})\s*([^\s`]*)[^`]*$")
# With HTML on, tags would vanish instead of showing as text.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"]).disable("reference")


class Piece(NamedTuple):
    text: str
    language: str | None = None
    """Set for the inside of a code fence."""
    continues: bool = False


class _FoldingTable(TableElement):
    """Rich cuts a long word in a cell short."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            for column in getattr(table, "columns", ()):
                column.overflow = "fold"
            yield table


class _Markdown(Markdown):
    elements = {**Markdown.elements, "table_open": _FoldingTable}


class Prose:
    def __init__(self, console: Console, dark: bool) -> None:
        self._console = console
        self._code_theme = "ansi_dark" if dark else "ansi_light"
        self._last: dict[tuple[Piece, int], list[Strip]] = {}

    def render(self, text: str, width: int) -> list[Strip]:
        """Pieces of the text drawn last are kept, since that is the one that grows."""
        strips: list[Strip] = []
        before, self._last = self._last, {}
        for piece in pieces(text):
            drawn = self._last[piece, width] = before.get((piece, width)) or self._draw(piece, width)
            strips += [Strip([])] * bool(strips and not piece.continues) + drawn
        return strips

    def _draw(self, piece: Piece, width: int) -> list[Strip]:
        console = self._console
        if len(piece.text) > _MARKDOWN_LIMIT:
            return [to_strip(console, line) for line in wrapped(console, piece.text, width)]
        if piece.language is not None:
            code = Syntax("", piece.language or "text", theme=self._code_theme).highlight(piece.text + "\n")
            code.right_crop(1)
            code.justify = None
            lines = (Text.assemble(" ", line, style="shaded") for line in wrapped(console, code, width - 1))
            return [to_strip(console, line).extend_cell_length(width, console.get_style("shaded")) for line in lines]
        markdown = _Markdown("", code_theme=self._code_theme, hyperlinks=False)
        markdown.parsed = _PARSER.parse(piece.text)
        strips = [
            Strip(line) for line in console.render_lines(markdown, console.options.update_width(width), pad=False)
        ]
        filled = [number for number, strip in enumerate(strips) if strip.text.strip()]
        return strips[filled[0] : filled[-1] + 1] if filled else []


def pieces(text: str) -> Iterator[Piece]:
    """Cut at code fences, and at blank lines that no indented line follows."""
    lines: list[str] = []
    fence, language, continues = "", None, False
    for line in text.strip("\n").split("\n"):
        closes = bool(fence) and line.startswith(fence) and not line.rstrip().strip(fence[0])
        opens = None if fence else _FENCE.match(line)
        new_block = len(lines) >= _CODE_LINES if fence else bool(lines and not lines[-1].strip() and line[:1].strip())
        if new_block and not fence and _NUMBERED.match(line) and _NUMBERED.match(lines[0]):
            new_block = False  # its items may all be numbered 1
        if closes or opens or new_block:
            if lines:
                yield Piece("\n".join(lines), language, continues)
            lines, continues = [], bool(fence) and not closes
        if closes or opens:
            fence, language = (opens[1], opens[2]) if opens else ("", None)
        elif lines or fence or line.strip():
            lines.append(line)
    if lines:
        yield Piece("\n".join(lines), language, continues)
