"""What differs between Linux, macOS and Windows."""

import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager

if sys.platform == "win32":

    @contextmanager
    def shared_lock(path: str, start: int, length: int) -> Iterator[None]:
        yield

    def is_locked(path: str, byte: int) -> bool | None:
        return None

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
