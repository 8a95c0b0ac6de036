"""Finds written databases by looking at them, where file events cannot be relied on."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from heapq import nlargest
from pathlib import Path

from agytui.conversations.database import Signature, signature

_NEWEST = 16
_ALL_SECONDS = 5


class Sweep:
    """The newest few files on each call, and all of them every few seconds."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self._folders = list(folders)
        self._known: dict[str, Signature] = {}
        self._newest: list[str] = []
        self._all_due = 0.0

    def changed(self, reported: Iterable[str]) -> set[str]:
        """`reported` are paths that did raise an event, as a new file does. At first, every file has changed."""
        paths = {*self._newest, *(path for path in reported if path.endswith(".db"))}
        if time.monotonic() >= self._all_due:
            self._all_due = time.monotonic() + _ALL_SECONDS
            for folder in self._folders:
                with suppress(OSError):
                    paths |= {os.path.join(folder, name) for name in os.listdir(folder) if name.endswith(".db")}
        found = {path: now for path in paths if (now := signature(path)) and now != self._known.get(path)}
        if found:
            self._known |= found
            self._newest = nlargest(_NEWEST, {*self._newest, *found}, key=lambda path: self._known[path].modified)
        return set(found)
