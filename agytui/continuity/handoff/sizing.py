"""Fits text into a number of tokens."""

import re
from collections.abc import Iterable, Sequence

_PIECE = re.compile(r"[A-Za-z]{1,7}|\s{2,}|\S|\n")
_BYTES_PER_TOKEN = 4
GAP = "[… the middle is left out …]"


def estimate(text: str) -> int:
    """On the high side: each digit, sign and Chinese character counts as a token."""
    return max(len(_PIECE.findall(text)), len(text.encode(errors="replace")) // _BYTES_PER_TOKEN + 1)


def shares(needs: Sequence[int], room: int) -> list[int]:
    """Small needs are met in full, and the large ones divide the rest equally."""
    given, room = list(needs), max(0, room)
    for done, index in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        given[index] = min(needs[index], room // (len(needs) - done))
        room -= given[index]
    return given


def cut(text: str, room: int, head: float = 0.6) -> str:
    """The start and the end, with a mark between them. `head` is the start's share."""
    shortened, kept = text, len(text)
    while kept and (size := estimate(shortened)) > room:
        kept = min(kept - 1, kept * max(0, room) // size)
        start = int(kept * head)
        shortened = f"{text[:start]} {GAP} {text[len(text) - kept + start :]}"
    return shortened


def fitting(lines: Iterable[str], room: int) -> list[str]:
    """As many from the start as fit."""
    found = []
    for line in lines:
        if (room := room - estimate(line) - 1) < 0:
            break
        found.append(line)
    return found
