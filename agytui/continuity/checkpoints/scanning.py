"""Walks a workspace without following a link, and notes a stamp for each file that changes when the file does."""

import os
import stat
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path

from agytui import formats, paths
from agytui.config.schema import Checkpoints
from agytui.continuity.checkpoints import exclusions
from agytui.continuity.checkpoints.model import DRAFT_NAME, Notes, covering
from agytui.continuity.checkpoints.store import Store
from agytui.errors import Problem
from agytui.system import files

MEGABYTE = 1_000_000
UNSETTLED = 0
"""The stamp of a file so new that another write could leave its times as they are. It is read again next time."""
_FINE_TICK, _COARSE_TICK = 50_000_000, 2_000_000_000
"""In nanoseconds. Some file systems keep whole seconds only."""
_DOT = ord(".")
_Listing = dict[bytes, os.DirEntry[bytes]]


def check_suitable(workspace: Path) -> None:
    where = formats.short_path(workspace)
    if Path(os.path.realpath(Path.home())).is_relative_to(workspace):
        raise Problem(f"{where} is or holds your home folder. Checkpoints are for a project's folder.")
    private = {*exclusions.REPOSITORIES, *exclusions.SECRET_FOLDERS} - {b"antigravity-cli"}
    data = Path(os.path.realpath(paths.data_dir()))
    ours = workspace == data or workspace.is_relative_to(data / "checkpoints")
    if ours or ".gemini" in workspace.parts[-2:] or private.intersection(map(os.fsencode, workspace.parts)):
        raise Problem(f"{where} holds keys or a program's own records, so it gets no checkpoints.")


class Scan:
    def __init__(
        self, store: Store, limits: Checkpoints, ignored: Iterable[bytes] = (), likely: Iterable[bytes] = ()
    ) -> None:
        """`likely` are folders that the last walk entered."""
        self.stamps: dict[bytes, int] = {}
        self.notes = Notes()
        self._store = store
        self._base = os.path.join(store.root, b"")
        self._limits = limits
        self._ours = os.fsencode(os.path.realpath(paths.data_dir()))
        self._started = time.time_ns()
        self._ignored = set(ignored)
        self._repositories: list[bytes] = []
        self._bytes = 0
        self._waiting = [b""] if os.path.lexists(store.root) else []
        self._device = os.stat(store.root).st_dev if self._waiting else 0
        self._listed: dict[bytes, _Listing] = {}
        if self._waiting:
            self._start(likely)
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

    def _start(self, likely: Iterable[bytes]) -> None:
        """Read ahead while git works out what it ignores. An entry remembers its `stat`."""
        self._repositories.append(b"")
        with ThreadPoolExecutor(1) as pool:
            asking = pool.submit(self._ask_git, b"")
            for folder in takewhile(lambda _: not asking.done(), likely):
                with suppress(OSError):
                    listing = self._listed[folder + b"/"] = self._list(folder + b"/")
                    for entry in listing.values():
                        entry.stat(follow_symlinks=False)
        asking.result()

    def _list(self, prefix: bytes) -> _Listing:
        with os.scandir(self._base + prefix) as listing:
            return {entry.name: entry for entry in islice(listing, self._limits.max_files + 1)}

    def _ask_git(self, prefix: bytes) -> None:
        names = exclusions.ignored_in(self._base + prefix, self._store.path)
        self._ignored.update(prefix + name for name in names)

    def _visit(self, prefix: bytes) -> None:
        try:
            entries = self._listed.pop(prefix, None) or self._list(prefix)
        except OSError as error:
            if not prefix:
                raise
            self.notes.skipped[prefix[:-1]] = _unreadable(error)
            return
        self._check(len(entries) > self._limits.max_files, "max_files", "files")
        if prefix and b".git" in entries:
            self._repositories.append(prefix)
            self._ask_git(prefix)
        entries.pop(DRAFT_NAME, None)
        self._stamp(prefix, entries)
        self._check(len(self.stamps) + len(self.notes.folders) > self._limits.max_files, "max_files", "files")
        self._check(self._bytes > self._limits.max_workspace_mb * MEGABYTE, "max_workspace_mb", "MB")

    def _stamp(self, prefix: bytes, entries: _Listing) -> None:
        """This loop is most of a checkpoint's time."""
        stamps, ignored, is_folder, total = self.stamps, self._ignored, stat.S_ISDIR, 0
        largest, long_ago = self._limits.max_file_mb * MEGABYTE, self._started - _COARSE_TICK
        for name, entry in entries.items():
            path = prefix + name
            if path in ignored or (name[0] == _DOT and name.lower() in exclusions.REPOSITORIES):
                self.notes.ignored.append(path)
                continue
            try:
                found = entry.stat(follow_symlinks=False)
            except FileNotFoundError:
                continue
            except OSError as error:
                self.notes.skipped[path] = _unreadable(error)
                continue
            mode, size, written, changed = found.st_mode, found.st_size, found.st_mtime_ns, found.st_ctime_ns
            if is_folder(mode):
                self._enter(path, entry, found)
            elif size > largest:
                self.notes.skipped[path] = f"over {self._limits.max_file_mb} MB"
            else:
                total += size
                settled = (written < long_ago and changed < long_ago) or self._has_ticked(max(written, changed))
                stamps[path] = hash((mode, size, written, changed, found.st_ino)) if settled else UNSETTLED
        self._bytes += total

    def _has_ticked(self, moment: int) -> bool:
        return self._started - moment > _FINE_TICK and moment % 10_000_000 != 0

    def _enter(self, path: bytes, entry: os.DirEntry[bytes], found: os.stat_result) -> None:
        if entry.name in exclusions.SECRET_FOLDERS or entry.path == self._ours:
            self.notes.skipped[path] = "secret"
        elif files.is_junction(found):
            self.notes.skipped[path] = "a junction"
        elif found.st_dev not in (0, self._device):  # its files would seem new after each mount
            self.notes.skipped[path] = "another file system"
        else:
            self.notes.folders[path] = stat.S_IMODE(found.st_mode)
            self._waiting.append(path + b"/")

    def _check(self, over: bool, key: str, unit: str) -> None:
        if over:
            raise Problem(
                f"{formats.short_path(self._store.workspace)} is too large for checkpoints: over "
                f"{getattr(self._limits, key):,} {unit}. Add to its .gitignore, or raise checkpoints.{key}."
            )


def _unreadable(error: OSError) -> str:
    return f"unreadable ({error.strerror})"
