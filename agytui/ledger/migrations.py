"""The formats of our databases. A version is SQLite's `user_version`: the number of migrations that have run."""

import sqlite3
from collections.abc import Sequence

from agytui.errors import Problem
from agytui.ledger.transactions import writing

# Append only: a released entry never changes. Statements are separated by semicolons.
MIGRATIONS = (
    """
    CREATE TABLE conversations (
        key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, parent TEXT NOT NULL, title TEXT NOT NULL,
        workspace TEXT NOT NULL, model TEXT NOT NULL);
    CREATE TABLE files (
        path BLOB PRIMARY KEY, account TEXT NOT NULL, signature TEXT NOT NULL, problem TEXT NOT NULL,
        conversation INTEGER, active_at REAL NOT NULL, state TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE calls (
        at REAL, serial INTEGER, step INTEGER NOT NULL, kind TEXT NOT NULL, model TEXT NOT NULL,
        input INTEGER NOT NULL, cache_read INTEGER NOT NULL, output INTEGER NOT NULL, thinking INTEGER NOT NULL,
        context INTEGER NOT NULL, context_limit INTEGER NOT NULL, turn INTEGER NOT NULL, turn_at REAL NOT NULL,
        inherited INTEGER NOT NULL, conversation INTEGER NOT NULL, account TEXT NOT NULL,
        PRIMARY KEY (at, serial)) WITHOUT ROWID;
    CREATE TABLE cold_calls (at REAL, serial INTEGER, refill INTEGER NOT NULL, PRIMARY KEY (at, serial)) WITHOUT ROWID;
    CREATE TABLE compactions (
        at REAL, step INTEGER, before INTEGER, after INTEGER NOT NULL, silent INTEGER NOT NULL, seconds REAL,
        tokens INTEGER, tokens_estimated INTEGER NOT NULL, model TEXT NOT NULL, inherited INTEGER NOT NULL,
        conversation INTEGER NOT NULL, account TEXT NOT NULL, PRIMARY KEY (at, step, before)) WITHOUT ROWID;
    CREATE TABLE walls (at REAL, model TEXT, resets_at REAL, account TEXT NOT NULL, PRIMARY KEY (at, model))
    """,
)
TEXT_MIGRATIONS = (
    """
    CREATE TABLE sources (
        key INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, path BLOB NOT NULL, signature TEXT NOT NULL);
    CREATE VIRTUAL TABLE passages USING fts5 (
        text, kind UNINDEXED, tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2', columnsize = 0);
    CREATE TABLE waste (
        source INTEGER NOT NULL, kind TEXT NOT NULL, subject TEXT NOT NULL, step INTEGER NOT NULL, at REAL NOT NULL,
        count INTEGER NOT NULL, tokens INTEGER NOT NULL);
    CREATE INDEX waste_by_source ON waste (source)
    """,
)


def migrate(db: sqlite3.Connection, name: str, migrations: Sequence[str] = MIGRATIONS) -> None:
    """Bring the file up to date, all at once or not at all."""
    if _version(db, name, migrations) == len(migrations):
        return
    with writing(db):
        for script in migrations[_version(db, name, migrations) :]:  # another agytui may have been first
            for statement in script.split(";"):
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(migrations)}")


def _version(db: sqlite3.Connection, name: str, migrations: Sequence[str]) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(migrations):
        raise Problem(f"{name} was written by a newer agytui (format {version}) and is left as it is. Update agytui.")
    return version
