"""Decides what a restore may do. It changes a file only if that very content is in the store."""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cache

from agytui.continuity.checkpoints.disk import Unsaveable, is_folder, version_at
from agytui.continuity.checkpoints.model import Change, Checkpoint, Plan, Version, covering, parents, shown
from agytui.continuity.checkpoints.store import Store

_NEW_FOLDER = 0o755


class _InTheWay(Exception):
    pass


class Planner:
    """`tree` is the workspace as it was captured a moment ago."""

    def __init__(self, store: Store, tree: str, file_limit: int) -> None:
        self._store = store
        self._tree = tree
        self._file_limit = file_limit
        self._notes = store.notes(tree)
        self._files = store.versions(tree)
        self._left_out = self._notes.left_out()
        self._names = cache(self._list)

    def back_to(self, checkpoint: Checkpoint) -> Plan:
        """A file that the checkpoint lacks is new only if the checkpoint did not leave it out."""
        then = self._store.notes(checkpoint.tree)
        unknown, wanted = then.left_out(), {}
        kept = {path: f"not saved: {why}" for path, why in (then.skipped | self._notes.skipped).items()}
        for change in self._store.differences(self._tree, checkpoint.tree):
            if change.after is None and (above := covering(change.path, unknown)):
                kept[above] = f"not in the checkpoint: {unknown[above]}"
            else:
                wanted[change.path] = change.after
        new = [path for path in self._notes.folders.keys() - then.folders.keys() if not covering(path, unknown)]
        return self._plan(f"restore {checkpoint.id}", wanted, then.folders, new, set(), kept)

    def finish(self, plan: Plan) -> Plan:
        wanted = {change.path: change.after for change in plan.changes}
        return self._plan(plan.title, wanted, plan.made, list(plan.removed), plan.blobs, {})

    def undo(self, plan: Plan) -> Plan:
        wanted = {change.path: change.before for change in plan.changes}
        title = plan.title.removeprefix("undo ") if plan.title.startswith("undo ") else f"undo {plan.title}"
        return self._plan(title, wanted, plan.removed, list(plan.made), plan.blobs, {})

    def _plan(
        self,
        title: str,
        wanted: Mapping[bytes, Version | None],
        folders: Mapping[bytes, int],
        unwanted_folders: list[bytes],
        stored: set[str],
        kept: dict[bytes, str],
    ) -> Plan:
        """`stored` are further blobs that the store is known to have."""
        changes: dict[bytes, Change] = {}
        for path, version in wanted.items():
            try:
                if (current := self._current(path, version, stored)) != version:
                    changes[path] = Change(path, current, version)
            except Unsaveable as reason:
                kept[path] = f"not saved: {reason}"

        gone = {path for path, change in changes.items() if change.after is None}
        removed = {}
        for path in sorted(unwanted_folders, reverse=True):
            if self._is_folder(path) and all(b"%s/%s" % (path, name) in gone for name in self._names(path)):
                gone.add(path)
                removed[path] = self._notes.folders.get(path, _NEW_FOLDER)

        made: set[bytes] = set()
        for path in [path for path, change in changes.items() if change.before is None]:
            try:
                if self._is_folder(path) and path not in gone:
                    raise _InTheWay("a folder is in its place, with files that stay")
                made.update(self._missing(list(parents(path)), gone))
            except _InTheWay as reason:
                kept[path] = str(reason)
                del changes[path]
        for path in folders.keys() - self._notes.folders.keys():
            with suppress(_InTheWay):
                made.update(self._missing([path, *parents(path)], gone))
        modes = {path: folders.get(path, _NEW_FOLDER) for path in sorted(made)}
        kept = {path: why for path, why in sorted(kept.items()) if path not in changes}
        return Plan(title, [changes[path] for path in sorted(changes)], modes, removed, kept)

    def _current(self, path: bytes, wanted: Version | None, stored: set[str]) -> Version | None:
        """Raises `Unsaveable` for a file whose content would be lost."""
        if path in self._files:
            return self._files[path]
        above = covering(path, self._left_out)
        if above and self._left_out[above] != "ignored":
            raise Unsaveable(self._left_out[above])
        if not self._exists(path) or self._is_folder(path):
            return None
        current = version_at(self._full(path), self._file_limit)
        if current and current != wanted and current.blob not in stored:
            raise Unsaveable("ignored now" if above else "it has only just appeared")
        return current

    def _missing(self, folders: list[bytes], gone: set[bytes]) -> list[bytes]:
        for path in folders:
            if path not in gone and self._exists(path) and not self._is_folder(path):
                raise _InTheWay(f"{shown(path)} is in the way, and stays")
        return [path for path in folders if path in gone or not self._exists(path)]

    def _exists(self, path: bytes) -> bool:
        """Under this very spelling, which a file system that ignores case would not tell, and not beyond a link."""
        folder, _, name = path.rpartition(b"/")
        return name in self._names(folder)

    def _is_folder(self, path: bytes) -> bool:
        return not path or (self._exists(path) and is_folder(self._full(path)))

    def _list(self, folder: bytes) -> frozenset[bytes]:
        with suppress(OSError):
            return frozenset(os.listdir(self._full(folder)) if self._is_folder(folder) else ())
        return frozenset()

    def _full(self, path: bytes) -> bytes:
        return os.path.join(self._store.root, path)
