"""What differs between Linux, macOS and Windows."""

import os
import signal
import struct
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

WINDOWS = sys.platform == "win32"

if sys.platform == "win32":

    def quote(*words: str) -> str:
        return " ".join(f'"{word}"' if position == 0 else word for position, word in enumerate(words))

    def link(path: Path, target: Path) -> None:
        """A symbolic link needs a privilege here."""
        import _winapi

        if target.is_dir():
            _winapi.CreateJunction(str(target), str(path))
        else:
            path.hardlink_to(target)

    def become(command: list[str], env: Mapping[str, str]) -> NoReturn:
        """An exec would give the console back to the shell."""
        import subprocess

        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(subprocess.call(command, env=env))

    def try_lock(descriptor: int) -> None:
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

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

    def quote(*words: str) -> str:
        """A program and its arguments, as the system's shell reads them."""
        import shlex

        return shlex.join(words)

    def link(path: Path, target: Path) -> None:
        path.symlink_to(target)

    def become(command: list[str], env: Mapping[str, str]) -> NoReturn:
        """Hand this process and its terminal over to another program."""
        os.execve(command[0], command, env)

    def try_lock(descriptor: int) -> None:
        """Hold it until the file is closed. Raises OSError if another process does."""
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)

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
