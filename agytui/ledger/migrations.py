"""The ledger's format. Its version is SQLite's `user_version`: the number of migrations that have run."""

import sqlite3
from collections.abc import Sequence

from agytui.errors import Problem

# Append only: a released entry never changes. Statements are separated by semicolons.
MIGRATIONS = (
    """
    CREATE TABLE conversations (
        key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, parent TEXT NOT NULL, title TEXT NOT NULL,
        workspace TEXT NOT NULL);
    CREATE TABLE files (
        path BLOB PRIMARY KEY, account TEXT NOT NULL, signature TEXT NOT NULL, problem TEXT NOT NULL,
        conversation INTEGER, active_at REAL NOT NULL) WITHOUT ROWID;
    CREATE TABLE calls (
        at REAL, serial INTEGER, step INTEGER NOT NULL, kind TEXT NOT NULL, model TEXT NOT NULL,
        input INTEGER NOT NULL, cache_read INTEGER NOT NULL, output INTEGER NOT NULL, thinking INTEGER NOT NULL,
        context INTEGER NOT NULL, context_limit INTEGER NOT NULL, turn INTEGER NOT NULL, inherited INTEGER NOT NULL,
        conversation INTEGER NOT NULL, account TEXT NOT NULL, PRIMARY KEY (at, serial)) WITHOUT ROWID;
    CREATE TABLE compactions (
        at REAL, step INTEGER, before INTEGER, after INTEGER NOT NULL, silent INTEGER NOT NULL, seconds REAL,
        tokens INTEGER, tokens_estimated INTEGER NOT NULL, model TEXT NOT NULL, inherited INTEGER NOT NULL,
        conversation INTEGER NOT NULL, account TEXT NOT NULL, PRIMARY KEY (at, step, before)) WITHOUT ROWID;
    CREATE TABLE walls (at REAL, model TEXT, resets_at REAL, account TEXT NOT NULL, PRIMARY KEY (at, model))
    """,
)


def migrate(db: sqlite3.Connection, name: str, migrations: Sequence[str] = MIGRATIONS) -> None:
    """Bring the file up to date, all at once or not at all."""
    if _version(db, name, migrations) == len(migrations):
        return
    with db:
        db.execute("BEGIN IMMEDIATE")
        for script in migrations[_version(db, name, migrations) :]:  # another agytui may have been first
            for statement in script.split(";"):
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(migrations)}")


def _version(db: sqlite3.Connection, name: str, migrations: Sequence[str]) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(migrations):
        raise Problem(f"{name} was written by a newer agytui (format {version}) and is left as it is. Update agytui.")
    return version
