"""Reads one file of a workspace, as it is: never through a link, and never waiting on a pipe."""

import os
import stat
from contextlib import suppress

from agytui.continuity.checkpoints.model import LINK, Version, blob_id
from agytui.system import files

_FLAGS = sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK"))


class Unsaveable(Exception):
    """Its message is the reason."""


def read_entry(path: bytes, limit: int) -> tuple[int, bytes] | None:
    """The mode and the bytes of a file or link, or None if nothing is there."""
    try:
        mode = os.lstat(path).st_mode
        if stat.S_ISLNK(mode):
            return LINK, os.readlink(path)
        if not stat.S_ISREG(mode):
            raise Unsaveable("not a file")
        with open(path, "rb", opener=lambda name, flags: os.open(name, flags | _FLAGS)) as file:
            if os.fstat(file.fileno()).st_size > limit:
                raise Unsaveable("too large")
            return mode, file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Unsaveable(f"unreadable ({error.strerror})") from error


def version_at(path: bytes, limit: int) -> Version | None:
    entry = read_entry(path, limit)
    return Version(entry[0], blob_id(entry[1])) if entry else None


def is_folder(path: bytes) -> bool:
    """And not a link to one."""
    with suppress(OSError):
        found = os.lstat(path)
        return stat.S_ISDIR(found.st_mode) and not files.is_junction(found)
    return False
