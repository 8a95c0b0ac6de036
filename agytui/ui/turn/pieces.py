"""Cuts Markdown into pieces that can be drawn one by one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_CODE_LINES = 40
_NUMBERED = re.compile(r"\d{1,9}[.)] ")
_ITEM = re.compile(r"([-*+]|\d{1,9}[.)]) ")
_NEW_ITEMS = re.compile(r"([-*+]|\d{1,8}0[.)]) ")
_FENCE = re.compile(r"(`{3,}|~{3,})\s*([^\s`]*)[^`]*$")


class Piece(NamedTuple):
    text: str = ""
    language: str | None = None
    """Set for the inside of a code fence."""
    continues: bool = False
    """No blank line goes before it."""
    start: int = 0
    fence: str = ""


BEGINNING = Piece()


def pieces(text: str, first: Piece = BEGINNING) -> Iterator[Piece]:
    """Cut at code fences, at blank lines that no indented line follows, and within long code and lists.

    `first` is a piece to begin at. It must come from a text that is the same up to the end of that piece's first line.
    """
    lines: list[str] = []
    _, language, continues, start, fence = first
    position, in_list = start, False
    for line in text[start:].rstrip("\n").split("\n"):
        closes = bool(fence) and line.startswith(fence) and not line.rstrip().strip(fence[0])
        opens = None if fence else _FENCE.match(line)
        new_block = len(lines) >= _CODE_LINES if fence else bool(lines and not lines[-1].strip() and line[:1].strip())
        if new_block and not fence and _NUMBERED.match(line) and _NUMBERED.match(lines[0]):
            new_block = False  # its items may all be numbered 1
        new_items = in_list and not (fence or new_block) and bool(_NEW_ITEMS.match(line))
        if closes or opens or new_block or new_items:
            if lines:
                yield Piece("\n".join(lines), language, continues, start, fence)
            lines, continues = [], new_items or (bool(fence) and not closes)
        if closes or opens:
            fence, language = (opens[1], opens[2]) if opens else ("", None)
        elif lines or fence or line.strip():
            start = start if lines else position
            lines.append(line)
        in_list = not fence and (bool(_ITEM.match(line)) or (in_list and bool(lines) and not line[:1].strip()))
        position += len(line) + 1
    if lines:
        yield Piece("\n".join(lines), language, continues, start, fence)
