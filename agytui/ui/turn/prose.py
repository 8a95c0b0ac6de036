"""Markdown, rendered piece by piece so that a growing reply redraws only its end."""

from markdown_it import MarkdownIt
from rich.console import Console, ConsoleOptions, RenderResult
from rich.markdown import Markdown, TableElement
from rich.syntax import Syntax
from rich.text import Text
from textual.strip import Strip

from agytui.ui.lines import to_strip, wrapped
from agytui.ui.turn.pieces import BEGINNING, Piece, pieces

_BLANK = Strip([])
_MARKDOWN_LIMIT = 12_000
# With HTML on, tags would vanish instead of showing as text.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"]).disable("reference")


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
        self._markdown = _Markdown("", code_theme=self._code_theme, hyperlinks=False)
        self._options = console.options
        self._width = 0
        self._head = ""
        """The text drawn last, as far as it decides that `_resume` is a piece."""
        self._resume = BEGINNING
        self._above: list[Strip] = []
        self._last: dict[tuple[str, str | None], list[Strip]] = {}

    def render(self, text: str, width: int) -> list[Strip]:
        """It goes on from the text drawn last if it can, since that is the one that grows."""
        if width != self._width:
            self._width, self._head, self._last = width, "", {}
        if not (self._head and text.startswith(self._head)):
            self._head, self._resume, self._above = "", BEGINNING, []
        above, below, before = self._above, list[Strip](), self._last
        self._last, head = {}, 0
        for piece in pieces(text, self._resume):
            if (end := text.find("\n", piece.start)) >= 0:
                above += below
                below, self._resume, head = [], piece, end + 1
            drawn = self._last[piece[:2]] = before.get(piece[:2]) or self._draw(piece, width)
            below += ([_BLANK] if (above or below) and not piece.continues else []) + drawn
        self._head = text[:head]
        return above + below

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
        self._markdown.parsed = _PARSER.parse(piece.text)
        rendered = console.render_lines(self._markdown, self._options.update_width(width), pad=False)
        filled = [number for number, line in enumerate(rendered) if any(segment.text.strip() for segment in line)]
        return [Strip(line) for line in rendered[filled[0] : filled[-1] + 1]] if filled else []
