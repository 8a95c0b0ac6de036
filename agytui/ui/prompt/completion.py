"""What the `@file` or `/command` before the cursor could become."""

import re
from collections.abc import Iterable
from heapq import nsmallest
from typing import NamedTuple

from agytui.supervisor.driving import prompts

_MENTION = re.compile(r'(?<!\S)@"?([^\s"]*)$')
_COMMAND = re.compile(r"/(\S*)")
_LONGEST = 300
_OFFERED = 8


class Completion(NamedTuple):
    typed: str = ""
    offered: tuple[str, ...] = ()


def complete(before: str, files: Iterable[str], commands: Iterable[str]) -> Completion:
    """`before` is the line up to the cursor."""
    if found := _COMMAND.fullmatch(before):
        return Completion(found[0], tuple(f"/{name}" for name in _best(commands, found[1])))
    if found := _MENTION.search(before[-_LONGEST:]):
        return Completion(found[0], tuple(map(prompts.mention, _best(files, found[1]))))
    return Completion()


def _best(names: Iterable[str], typed: str) -> list[str]:
    """Those that contain it: first the ones whose last part starts with it, and the shortest first."""
    word = typed.lower()
    fitting = (name for name in names if word in name.lower())
    return nsmallest(
        _OFFERED, fitting, key=lambda name: (not name.lower().rpartition("/")[2].startswith(word), len(name))
    )
