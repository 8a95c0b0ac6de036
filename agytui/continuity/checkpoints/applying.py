"""Carries out a plan. Each file is checked again just before it changes, and is replaced whole or not at all."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from agytui.continuity.checkpoints.disk import Unsaveable, is_folder, version_at
from agytui.continuity.checkpoints.model import DRAFT_NAME, LINK, Change, Plan, Version, parents
from agytui.paths import open_private
from agytui.system import files

_FATAL = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EROFS)
_CHANGED = "it changed during the restore"


class Applier:
    def __init__(self, root: bytes, read_blob: Callable[[str], bytes], file_limit: int) -> None:
        self.missed: dict[bytes, str] = {}
        """What could not be done, with the reason."""
        self._root = root
        self._read_blob = read_blob
        self._file_limit = file_limit

    def apply(self, plan: Plan) -> Plan:
        """Gives what was done. A failure of the whole disk is raised."""
        os.makedirs(self._root, exist_ok=True)
        changes, made, removed = [], {}, {}
        for change in plan.changes:
            if change.after is None:
                with self._attempt(change.path):
                    files.remove(self._checked(change))
                    changes.append(change)
        for path in sorted(plan.removed, reverse=True):
            with self._attempt(path):
                os.rmdir(self._inside(path))
                removed[path] = plan.removed[path]
        for path, mode in sorted(plan.made.items()):
            with self._attempt(path):
                os.mkdir(self._inside(path), 0o700)
                os.chmod(self._inside(path), mode | 0o700)
                made[path] = mode
        for change in plan.changes:
            if change.after is not None:
                with self._attempt(change.path):
                    self._write(change, change.after)
                    changes.append(change)
        return Plan(plan.title, sorted(changes, key=lambda change: change.path), made, removed, plan.kept)

    @contextmanager
    def _attempt(self, path: bytes) -> Iterator[None]:
        try:
            yield
        except Unsaveable:
            self.missed[path] = _CHANGED
        except OSError as error:
            if error.errno in _FATAL or isinstance(error, BrokenPipeError):
                raise
            self.missed[path] = error.strerror or str(error)

    def _write(self, change: Change, version: Version) -> None:
        content = self._read_blob(version.blob)
        draft = os.path.join(os.path.dirname(self._inside(change.path)), DRAFT_NAME)
        files.remove(draft)
        try:
            if version.mode == LINK:
                os.symlink(content, draft)
            else:
                with open_private(draft, "xb") as file:
                    file.write(content)
                os.chmod(draft, stat.S_IMODE(version.mode))
            os.replace(draft, self._checked(change))
        finally:
            files.remove(draft)

    def _checked(self, change: Change) -> bytes:
        full_path = self._inside(change.path)
        if version_at(full_path, self._file_limit) != change.before:
            raise Unsaveable
        return full_path

    def _inside(self, path: bytes) -> bytes:
        if not _within(self._root, path):
            raise Unsaveable
        return os.path.join(self._root, path)


def remove_drafts(root: bytes, plan: Plan) -> None:
    """Those that a killed restore left."""
    for draft in {os.path.join(os.path.dirname(change.path), DRAFT_NAME) for change in plan.changes}:
        if _within(root, draft):
            files.remove(os.path.join(root, draft))


def _within(root: bytes, path: bytes) -> bool:
    """No link leads there, so it is truly inside the workspace."""
    return all(is_folder(os.path.join(root, parent)) for parent in parents(path))
