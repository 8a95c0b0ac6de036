"""Finds the subagents at work for a conversation. Each has a file of its own, which alone names its parent."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from agytui.conversations import database
from agytui.conversations.folders import conversation_files, id_of
from agytui.conversations.reader import parent_in


class Subagents:
    """It blocks: it looks at every file of the account."""

    def __init__(self, gemini_dir: Path) -> None:
        self._gemini_dir = gemini_dir
        self._before = conversation_files(gemini_dir)
        self._parents: dict[str, str | None] = {}

    def files(self, conversation: str) -> list[str]:
        """Those of its subagents, and of theirs, that have been written since this was made."""
        now = conversation_files(self._gemini_dir)
        paths = {id_of(path): path for path in now}
        written = (path for path in now if now[path] != self._before.get(path))
        return [path for path in written if conversation in self._ancestors(path, paths)]

    def _ancestors(self, path: str, paths: dict[str, str]) -> Iterator[str]:
        seen = set()
        while path and (parent := self._parent(path)) and parent not in seen:
            seen.add(parent)
            yield parent
            path = paths.get(parent, "")

    def _parent(self, path: str) -> str | None:
        if self._parents.get(path) is None:
            with suppress(database.Unreadable):
                self._parents[path] = database.read(path, parent_in)
        return self._parents.get(path)
