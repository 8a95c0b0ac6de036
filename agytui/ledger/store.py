"""Opens the ledger."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from agytui.errors import Problem
from agytui.ledger.migrations import migrate
from agytui.paths import data_dir, private_dir

_NAME = "ledger.db"
_WAIT_SECONDS = 30


@contextmanager
def open_ledger() -> Iterator[sqlite3.Connection]:
    """A connection in autocommit mode. Any failure of the store becomes a `Problem`."""
    path = data_dir() / _NAME
    try:
        if not path.exists():
            (private_dir() / _NAME).touch(mode=0o600)
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as db:
            migrate(db, str(path))
            with suppress(sqlite3.OperationalError):  # this does not wait for another agytui; the next open does it
                db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = NORMAL")
            yield db
    except sqlite3.Error as error:
        damaged = getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))
        fix = " Move it aside, and agytui builds a new one from agy's files." if damaged else ""
        raise Problem(f"Cannot use the ledger {path}: {error}.{fix}") from error
    except OSError as error:
        raise Problem(f"Cannot use {error.filename or path}: {error.strerror}.") from error
