"""The one way in which our databases are written."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def writing(db: sqlite3.Connection) -> Iterator[None]:
    """All or nothing. The lock is taken first, since SQLite does not wait for one that a reader asks for later."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        yield
