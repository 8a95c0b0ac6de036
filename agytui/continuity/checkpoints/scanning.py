"""Walks a workspace without following a link, and notes a stamp for each file that changes when the file does."""

import os
import stat
import time
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from agytui import formats, paths
from agytui.config.keeping import Checkpoints
from agytui.continuity.checkpoints import exclusions
from agytui.continuity.checkpoints.model import DRAFT_NAME, Notes, covering
from agytui.continuity.checkpoints.store import Store
from agytui.errors import Problem

MEGABYTE = 1_000_000
UNSETTLED = 0
"""The stamp of a file so new that another write could leave its times as they are. It is read again next time."""
_FINE_TICK, _COARSE_TICK = 50_000_000, 2_000_000_000
"""In nanoseconds. Some file systems keep whole seconds only."""


def check_suitable(workspace: Path) -> None:
    where = formats.short_path(workspace)
    if Path(os.path.realpath(Path.home())).is_relative_to(workspace):
        raise Problem(f"{where} is or holds your home folder. Checkpoints are for a project's folder.")
    private = {*exclusions.REPOSITORIES, *exclusions.SECRET_FOLDERS} - {b"antigravity-cli"}
    ours = workspace.is_relative_to(os.path.realpath(paths.data_dir() / "checkpoints"))
    if ours or private.intersection(map(os.fsencode, workspace.parts)):
        raise Problem(f"{where} belongs to a repository or holds keys, so it gets no checkpoints.")


class Scan:
    def __init__(self, store: Store, limits: Checkpoints, ignored: Iterable[bytes] = ()) -> None:
        self.stamps: dict[bytes, int] = {}
        self.notes = Notes()
        self._store = store
        self._limits = limits
        self._ours = os.fsencode(os.path.realpath(paths.data_dir()))
        self._started = time.time_ns()
        self._ignored = set(ignored)
        self._repositories: list[bytes] = []
        self._bytes = 0
        self._waiting = [b""] if os.path.lexists(store.root) else []
        while self._waiting:
            self._visit(self._waiting.pop())
        self.notes.ignored.sort()

    def drop_ignored(self, new: list[bytes]) -> None:
        """A file that appeared after git was asked may be one that it ignores."""
        for prefix in self._repositories:
            if any(path.startswith(prefix) for path in new):
                self._ask_git(prefix)
        for path in new:
            if covering(path, self._ignored):
                del self.stamps[path]
                self.notes.ignored.append(path)

    def _ask_git(self, prefix: bytes) -> None:
        names = exclusions.ignored_in(os.path.join(self._store.root, prefix), self._store.path)
        self._ignored.update(prefix + name for name in names)

    def _visit(self, prefix: bytes) -> None:
        room = self._limits.max_files - len(self.stamps) - len(self.notes.folders)
        try:
            with os.scandir(os.path.join(self._store.root, prefix)) as listing:
                entries = {entry.name: entry for entry in islice(listing, self._limits.max_files + 1)}
        except OSError as error:
            if not prefix:
                raise
            self.notes.skipped[prefix[:-1]] = _unreadable(error)
            return
        self._check(len(entries) > self._limits.max_files, "max_files", "files")
        if not prefix or b".git" in entries:
            self._repositories.append(prefix)
            self._ask_git(prefix)
        entries.pop(DRAFT_NAME, None)
        room -= self._stamp(prefix, entries)
        self._check(room < 0, "max_files", "files")
        self._check(self._bytes > self._limits.max_workspace_mb * MEGABYTE, "max_workspace_mb", "MB")

    def _stamp(self, prefix: bytes, entries: dict[bytes, os.DirEntry[bytes]]) -> int:
        """Gives the number of entries that count towards the limit."""
        stamps, ignored, started, largest = self.stamps, self._ignored, self._started, self._limits.max_file_mb
        before = len(stamps) + len(self.notes.folders)
        for name, entry in entries.items():
            path = prefix + name
            if path in ignored or (name[0] == 0x2E and name.lower() in exclusions.REPOSITORIES):
                self.notes.ignored.append(path)
                continue
            try:
                found = entry.stat(follow_symlinks=False)
            except FileNotFoundError:
                continue
            except OSError as error:
                self.notes.skipped[path] = _unreadable(error)
                continue
            mode, size, changed = found.st_mode, found.st_size, found.st_ctime_ns
            if stat.S_ISDIR(mode):
                self._enter(path, entry, mode)
            elif size > largest * MEGABYTE:
                self.notes.skipped[path] = f"over {largest} MB"
            else:
                self._bytes += size
                written = found.st_mtime_ns
                age = started - (changed if changed > written else written)
                fresh = age < _COARSE_TICK and (age < _FINE_TICK or changed % 10_000_000 == 0)
                stamps[path] = UNSETTLED if fresh else hash((mode, size, written, changed, found.st_ino))
        return len(stamps) + len(self.notes.folders) - before

    def _enter(self, path: bytes, entry: os.DirEntry[bytes], mode: int) -> None:
        if entry.name in exclusions.SECRET_FOLDERS or os.path.normpath(entry.path) == self._ours:
            self.notes.skipped[path] = "secret"
        else:
            self.notes.folders[path] = stat.S_IMODE(mode)
            self._waiting.append(path + b"/")

    def _check(self, over: bool, key: str, unit: str) -> None:
        if over:
            raise Problem(
                f"{formats.short_path(self._store.workspace)} is too large for checkpoints: over "
                f"{getattr(self._limits, key):,} {unit}. Add to its .gitignore, or raise checkpoints.{key}."
            )


def _unreadable(error: OSError) -> str:
    return f"unreadable ({error.strerror})"
