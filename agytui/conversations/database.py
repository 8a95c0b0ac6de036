"""Opens agy's databases without changing them, adding files beside them or getting in agy's way."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

from agytui.errors import Problem
from agytui.system import files, locks

T = TypeVar("T")

FORMAT_VERSION = 1
ROW_LIMIT = 256 * 2**20
SETTLE_SECONDS = 1.0
_CACHED_PAGES = 24  # few are read twice, and reusing a buffer is quicker than getting a new one
_RETRY_PAUSES = (0.002, 0.01, 0.05, 0.2, 0)
_SHARED_RANGE = (0x40000002, 510)  # the bytes that every SQLite reader locks
_IN_USE_BYTE = 128  # each open connection locks this byte of the -shm file
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table'"

# Closing any handle on a file drops all of this process's locks on it, so threads take turns with open files.
_open_files = threading.Lock()


class Unreadable(Problem):
    """A conversation file that cannot be read; the message is the cause."""


def is_not_understood(cause: str) -> bool:
    """Whether a file's trouble is in its contents, where a newer agytui may do better, and not in getting at them."""
    return "unknown format" in cause or "could not be decoded" in cause


class Signature(NamedTuple):
    """Differs after a commit, and is the same after a read."""

    size: int
    modified_ns: int
    wal_size: int
    wal_modified_ns: int

    @property
    def modified(self) -> float:
        return max(self.modified_ns, self.wal_modified_ns) / 1e9

    @property
    def text(self) -> str:
        return " ".join(map(str, self))

    @property
    def settled(self) -> bool:
        """A commit shows in the file a moment before readers can see it, so a fresh signature proves nothing."""
        return abs(time.time() - self.modified) > SETTLE_SECONDS


def signature(path: str) -> Signature | None:
    """None if the file is gone."""
    try:
        main = os.stat(path)
    except OSError:
        return None
    try:
        wal = os.stat(path + "-wal")
    except OSError:
        return Signature(main.st_size, main.st_mtime_ns, 0, 0)
    # Other readers leave an empty -wal behind, which is no news.
    return Signature(main.st_size, main.st_mtime_ns, wal.st_size, wal.st_mtime_ns if wal.st_size else 0)


def has_writer(path: str) -> bool | None:
    """Whether a process has the database open. A run that died leaves its -shm file with no lock on it."""
    try:
        with _open_files:
            return locks.is_locked(path + "-shm", _IN_USE_BYTE)
    except OSError:
        return None


def read(path: str, query: Callable[[sqlite3.Connection], T]) -> T:
    """Run `query` on one consistent state of the file. It may run again if agy got there in between."""
    cause = ""
    for pause in _RETRY_PAUSES:
        before = signature(path)
        try:
            with _connect(path, before) as db:
                db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, ROW_LIMIT)
                db.execute(f"PRAGMA cache_size = {_CACHED_PAGES}")
                db.execute("BEGIN")
                (version,) = db.execute("PRAGMA user_version").fetchone()
                if version > FORMAT_VERSION:
                    raise Unreadable(f"unknown format: version {version} is newer than this agytui; update agytui")
                return _unless_blank(db, query)
        except _Changed:
            cause = "changed during every attempt to read it"
        except BlockingIOError:
            cause = "locked by another program"
        except sqlite3.Error as error:
            cause = _explain(error)
            if not cause.startswith("locked") and signature(path) == before:
                break
        except OSError as error:
            cause = (error.strerror or str(error)).lower()
            if signature(path) == before:
                break
        time.sleep(pause)
    raise Unreadable(cause)


def _unless_blank(db: sqlite3.Connection, query: Callable[[sqlite3.Connection], T]) -> T:
    """agy makes a new file's tables one by one, and a missing one is then no sign of another format."""
    try:
        return query(db)
    except sqlite3.OperationalError as error:
        if "no such table" in str(error):
            tables = [name.replace('"', '""') for (name,) in db.execute(_TABLES)]
            if not any(db.execute(f'SELECT 1 FROM "{name}"').fetchone() for name in tables):
                raise Unreadable("agy has written nothing in it yet") from error
        raise


class _Changed(Exception):
    """The file changed under a read that took no lock."""


@contextmanager
def _connect(path: str, before: Signature | None) -> Iterator[sqlite3.Connection]:
    if before is None:
        raise Unreadable("the file is gone")
    if not os.access(path, os.R_OK):
        raise Unreadable("permission denied")
    if not os.path.isfile(path):
        raise Unreadable("not a file")
    if not before.size:
        raise Unreadable("empty file (0 bytes)")
    if before.wal_size and os.path.exists(path + "-shm"):
        # While we hold the reader's lock agy cannot delete the side files, so SQLite will not create them anew.
        with _open_files, locks.shared_lock(path, *_SHARED_RANGE):
            if not (os.path.exists(path + "-wal") and os.path.exists(path + "-shm")):
                raise _Changed
            with _open(path, "mode=ro&readonly_shm=1") as db:
                yield db
        return
    if before.wal_size:
        with _private_copy(path) as copy, _open(copy, "mode=ro") as db:
            yield db
    else:
        with _open(path, "immutable=1") as db:
            yield db
    if signature(path) != before:
        raise _Changed


def _open(path: str, options: str) -> closing[sqlite3.Connection]:
    uri = f"{files.sqlite_uri(path)}?{options}"
    return closing(sqlite3.connect(uri, uri=True, timeout=0, isolation_level=None))


@contextmanager
def _private_copy(path: str) -> Iterator[str]:
    """SQLite reads a -wal only through a -shm, and would create a missing one beside agy's file."""
    import shutil
    import tempfile

    from agytui.paths import draft_of

    with tempfile.TemporaryDirectory(prefix=draft_of(Path("copy")).name) as folder:
        copy = os.path.join(folder, "copy.db")
        with _open_files:
            for suffix in ("", "-wal"):
                shutil.copyfile(path + suffix, copy + suffix)
        yield copy


def _explain(error: sqlite3.Error) -> str:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_PROTOCOL", "SQLITE_READONLY")):
        return "locked by another program"
    if name.startswith("SQLITE_CORRUPT"):
        return "truncated or damaged database"
    return {
        "SQLITE_NOTADB": "not a SQLite database",
        "SQLITE_CANTOPEN": "cannot be opened; check its permissions",
        "SQLITE_TOOBIG": f"has a row over the limit of {ROW_LIMIT >> 20} MiB",
        "SQLITE_ERROR": f"unknown format: {error}",
    }.get(name, str(error))
