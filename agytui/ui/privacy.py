"""Hides e-mail addresses and paths for screen sharing. It works on drawn lines, so it covers every widget."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

MASK = "•"
_WORD = re.compile(r"[^\s\u2500-\u259f]+")  # borders, bars and cursors end a word
_PRIVATE = re.compile(
    r"""
      [^\W\d].*[/\\] | [/\\].*[^\W\d]   # a path, but not 1/2
    | \w@ | @\w                         # an address
    | \w\w\.[^\W\d] | \w\.[^\W\d]\w     # a file or a host, but not 4.2K or e.g.
    | [^\W\d][._\d-]\S*…                # one of those, cut before its mark
    """,
    re.VERBOSE,
)
_RATE = re.compile(r"[~<]?[\d.,]+[%KMB]?/(?:s|min|h|hour|day|week|turn|call)")
_AROUND = "\"'`()[]{}<>,.;:!?…"
_SHORTEST_NAME, _SHORTEST_START = 3, 5
_EDGE = 4
"""Cells of border, padding and scroll bar that may follow a line that is full."""


class Names(NamedTuple):
    """Words that are private although nothing in their shape says so."""

    whole: frozenset[str] = frozenset()
    starts: frozenset[str] = frozenset()
    """What is left of one when it is cut."""


@lru_cache(1)
def names_in(emails: frozenset[str], folders: frozenset[str]) -> Names:
    def words() -> Iterator[str]:
        yield from (email.partition("@")[0] for email in emails)
        for folder in folders:
            *above, last = re.split(r"[/\\]", folder.rstrip("/\\"))
            yield from (word for part in (last, *(part for part in above if " " in part)) for word in part.split())

    whole = frozenset(word.casefold() for word in words() if len(word) >= _SHORTEST_NAME)
    return Names(whole, frozenset(word[:end] for word in whole for end in range(1, len(word) + 1)))


def _is_private(word: str, names: Names) -> bool:
    if _RATE.fullmatch(word):
        return False
    bare = word.strip(_AROUND).casefold()
    is_cut = word.endswith("…") or (len(bare) >= _SHORTEST_START and bare != "agytui")
    return bool(_PRIVATE.search(word)) or bare in names.whole or (is_cut and bare in names.starts)


@lru_cache(1024)
def private_spans(line: str, names: Names, continued: bool) -> tuple[tuple[int, int], ...]:
    """With `continued`, the first word is the rest of a private one that did not fit on the line above."""
    words = enumerate(_WORD.finditer(line))
    return tuple(word.span() for n, word in words if (continued and n == 0) or _is_private(word[0], names))


class Privacy(LineFilter):
    """Good for one paint of one widget, since it follows a folded word from a line to the next."""

    def __init__(self, names: Names) -> None:
        super().__init__()
        self._names = names
        self._continued = False

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        line = "".join(segment.text for segment in segments)
        spans = private_spans(line, self._names, self._continued)
        start, end = spans[-1] if spans else (0, 0)
        # Only a word that is longer than its column is folded.
        self._continued = len(line) - end <= _EDGE and cell_len(line[start:end]) * 2 > cell_len(line)
        if not spans:
            return segments
        hidden = {position for span in spans for position in range(*span)}
        masked, offset = [], 0
        for text, style, control in segments:
            cells = (MASK * cell_len(char) if at in hidden else char for at, char in enumerate(text, offset))
            masked.append(Segment("".join(cells), style, control))
            offset += len(text)
        return masked
