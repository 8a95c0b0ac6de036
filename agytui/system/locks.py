"""Locks on files: our own, and the look at those that agy holds."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

if sys.platform == "win32":
    import msvcrt
    import time

    _HELD = OSError

    def try_lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

    def _lock(descriptor: int) -> None:
        """Windows' own wait gives up after ten seconds."""
        while True:
            with suppress(_HELD):
                return try_lock(descriptor)
            time.sleep(0.02)

    def _probe(descriptor: int) -> None:
        try_lock(descriptor)

    @contextmanager
    def shared_lock(path: str, start: int, length: int) -> Iterator[None]:
        """Needless here, where an open file cannot be deleted."""
        yield

    def is_locked(path: str, byte: int) -> bool | None:
        return None

else:
    import fcntl
    import struct

    _HELD = BlockingIOError

    def try_lock(descriptor: int) -> None:
        """Hold it until the file is closed. Raises OSError if another process does."""
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX)

    def _probe(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)

    @contextmanager
    def shared_lock(path: str, start: int, length: int) -> Iterator[None]:
        """Hold a reader's lock on a range of bytes. Raises BlockingIOError while a writer has them."""
        with open(path, "rb", buffering=0) as file:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB, length, start)
            yield

    def is_locked(path: str, byte: int) -> bool | None:
        """Whether another process has a lock on this byte, asked without taking one. None where that can't be told."""
        if sys.platform == "linux":
            layout, question, kind = "hhqqi4x", (fcntl.F_WRLCK, 0, byte, 1, 0), 0
        else:
            layout, question, kind = "qqihh", (byte, 1, 0, fcntl.F_WRLCK, 0), 3
        with open(path, "rb", buffering=0) as file:
            answer = struct.unpack(layout, fcntl.fcntl(file, fcntl.F_GETLK, struct.pack(layout, *question)))
        return bool(answer[kind] != fcntl.F_UNLCK)


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    """One process at a time."""
    with open(path, "ab", buffering=0) as file:
        _lock(file.fileno())
        yield


def is_held(path: Path) -> bool:
    """Whether a process holds this lock file."""
    with suppress(FileNotFoundError), open(path, "rb", buffering=0) as file:
        try:
            _probe(file.fileno())
        except _HELD:
            return True
    return False
