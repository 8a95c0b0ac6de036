"""What differs between Linux, macOS and Windows."""

import os
import signal
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

if sys.platform == "win32":

    @contextmanager
    def shared_lock(path: str, start: int, length: int) -> Iterator[None]:
        yield

    def is_locked(path: str, byte: int) -> bool | None:
        return None

    @contextmanager
    def exclusive(path: Path) -> Iterator[None]:
        import msvcrt

        with open(path, "ab", buffering=0) as file:
            msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
            yield

    def is_held(path: Path) -> bool:
        try:
            with open(path, "rb", buffering=0) as file:
                file.read(1)
        except PermissionError:
            return True
        except FileNotFoundError:
            pass
        return False

    def session_of(pid: int) -> int | None:
        return None

    STOP_SIGNALS = (signal.SIGTERM,)

else:
    import fcntl

    @contextmanager
    def shared_lock(path: str, start: int, length: int) -> Iterator[None]:
        """Hold a reader's lock on a range of bytes. Raises BlockingIOError while a writer has them."""
        with open(path, "rb", buffering=0) as file:
            fcntl.lockf(file, fcntl.LOCK_SH | fcntl.LOCK_NB, length, start)
            yield

    def is_locked(path: str, byte: int) -> bool | None:
        """Whether another process has a lock on this byte, asked without taking one. None where that can't be told."""
        with open(path, "rb", buffering=0) as file:
            if sys.platform == "linux":
                layout, question, kind = "hhqqi4x", (fcntl.F_WRLCK, 0, byte, 1, 0), 0
            else:
                layout, question, kind = "qqihh", (byte, 1, 0, fcntl.F_WRLCK, 0), 3
            answer = struct.unpack(layout, fcntl.fcntl(file, fcntl.F_GETLK, struct.pack(layout, *question)))
            return bool(answer[kind] != fcntl.F_UNLCK)

    @contextmanager
    def exclusive(path: Path) -> Iterator[None]:
        """One process at a time."""
        with open(path, "ab", buffering=0) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield

    def is_held(path: Path) -> bool:
        """Whether a process holds this lock file."""
        try:
            with open(path, "rb", buffering=0) as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except FileNotFoundError:
            pass
        return False

    def session_of(pid: int) -> int | None:
        try:
            return os.getsid(pid)
        except OSError:
            return None

    STOP_SIGNALS = (signal.SIGTERM, signal.SIGHUP)
