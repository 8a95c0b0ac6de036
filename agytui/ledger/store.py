"""Opens our two databases: the ledger, and the text index that can be made again from agy's files."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from agytui.errors import Problem
from agytui.ledger.migrations import MIGRATIONS, TEXT_MIGRATIONS, migrate
from agytui.paths import data_dir, private_dir
from agytui.system import locks

T = TypeVar("T")

_WAIT_SECONDS = 30
_NEARLY_FULL = 2**20


class Damaged(Problem):
    """The database has been put out of the way. The next to open it starts a new one."""


class _Store(NamedTuple):
    name: str
    migrations: Sequence[str]
    precious: bool
    """It holds what agy's files no longer do. The index does not, and a kept copy would keep deleted text."""


_LEDGER = _Store("ledger.db", MIGRATIONS, precious=True)
_TEXTS = _Store("texts.db", TEXT_MIGRATIONS, precious=False)


def open_ledger() -> AbstractContextManager[sqlite3.Connection]:
    """A connection in autocommit mode. Any failure of the store becomes a `Problem`."""
    return _open(_LEDGER)


def open_texts() -> AbstractContextManager[sqlite3.Connection]:
    return _open(_TEXTS)


def has_texts() -> bool:
    return os.path.exists(data_dir() / _TEXTS.name)


def once_more_if_damaged(work: Callable[[], T]) -> T:
    """For work that opens a database and fills it: damage may show only half-way through."""
    try:
        return work()
    except Damaged:
        return work()


def ledgers_set_aside() -> set[Path]:
    with suppress(OSError):
        return set(data_dir().glob("damaged-*.db"))
    return set()


def set_aside_notice(path: Path | str) -> str:
    return f"The ledger was damaged, and is built again from agy's files. The old one is kept as {path}."


@contextmanager
def _open(store: _Store) -> Iterator[sqlite3.Connection]:
    path = data_dir() / store.name
    db, inode = once_more_if_damaged(lambda: _connect(store, path))
    with _explained(store, path, inode), closing(db):
        yield db


def _connect(store: _Store, path: Path) -> tuple[sqlite3.Connection, int]:
    if sqlite3.sqlite_version_info < (3, 35):
        raise Problem(
            f"This Python has SQLite {sqlite3.sqlite_version}, and agytui needs 3.35. "
            "Install it again with `uv tool install --managed-python`."
        )
    with _explained(store, path, None):
        if not path.exists():
            private_dir()
            with suppress(FileExistsError):
                path.touch(mode=0o600, exist_ok=False)
        inode = path.stat().st_ino
    with _explained(store, path, inode):
        db = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
        try:
            db.execute("PRAGMA synchronous = NORMAL")
            db.execute("PRAGMA secure_delete = ON")
            migrate(db, str(path), store.migrations)
            with suppress(sqlite3.OperationalError):  # this does not wait for another agytui; the next open does it
                db.execute("PRAGMA journal_mode = WAL")
        except BaseException:
            db.close()
            raise
    return db, inode


@contextmanager
def _explained(store: _Store, path: Path, inode: int | None) -> Iterator[None]:
    try:
        try:
            yield
        except sqlite3.Error as error:
            if not getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise Problem(f"Cannot use {path}: {_cause(path, error)}.") from error
            _put_away(store, path, inode)
            raise Damaged(f"{path} was damaged, and is built again from agy's files.") from error
    except OSError as error:
        raise Problem(f"Cannot use {error.filename or path}: {error.strerror}.") from error


def _put_away(store: _Store, path: Path, inode: int | None) -> None:
    with locks.exclusive(path.with_name(".repair.lock")):
        if not path.exists() or path.stat().st_ino != inode:  # another agytui was first
            return
        kept = path.with_name(f"damaged-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.db")
        for suffix in ("-wal", "-shm", "-journal", ""):  # the main file last, so that no new one meets an old log
            with suppress(FileNotFoundError):
                if store.precious:
                    os.rename(f"{path}{suffix}", f"{kept}{suffix}")
                else:
                    os.unlink(f"{path}{suffix}")


def _cause(path: Path, error: sqlite3.Error) -> str:
    """SQLite calls most of these "disk I/O error" or "unable to open database file"."""
    import shutil

    name = getattr(error, "sqlite_errorname", "")
    if not path.parent.is_dir():
        return "its folder is gone"
    if name == "SQLITE_FULL" or shutil.disk_usage(path.parent).free < _NEARLY_FULL:
        return "the disk is full. Free some space; nothing already counted is lost"
    if name.startswith("SQLITE_READONLY") or not (os.access(path.parent, os.W_OK) and os.access(path, os.W_OK)):
        return "it or its folder is read-only. Make it writable, or set AGYTUI_DATA_DIR to another folder"
    if name.startswith("SQLITE_BUSY"):
        return f"another program has kept it locked for {_WAIT_SECONDS} s"
    return str(error)
