"""Keeps the ledger in step with the conversation files. Rows are only added or corrected, never removed."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress

from agytui.accounts.pool import Account
from agytui.accounts.secrets import mask_secrets
from agytui.agy.walls import Wall
from agytui.conversations.folders import conversation_files
from agytui.errors import Problem
from agytui.ledger import texts
from agytui.ledger.scan import Scan, scan_file
from agytui.ledger.transactions import writing
from agytui.text import MASK, hidden

Progress = Callable[[int, int], object]

_FILES_PER_WORKER = 16
_MAX_WORKERS = 4
_BATCH_SECONDS = 0.03

# A fork's copy of a call gives way to the original. The account stays the one that was first seen with it.
_OWNER = """conversation = iif(excluded.inherited < inherited, excluded.conversation, conversation),
    inherited = min(inherited, excluded.inherited)"""
_CALLS = f"""INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    (model, input, cache_read, output, thinking, context, context_limit) = (excluded.model, excluded.input,
    excluded.cache_read, excluded.output, excluded.thinking, excluded.context, excluded.context_limit), {_OWNER}
    WHERE excluded.inherited < inherited OR excluded.context >= context AND excluded.inherited = inherited AND
    (input, output, context) != (excluded.input, excluded.output, excluded.context)"""
_COMPACTIONS = f"INSERT INTO compactions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET {_OWNER}"
_COLD_CALL = "INSERT OR IGNORE INTO cold_calls VALUES (?, ?, ?)"
# A file that cannot be read just now is still that conversation's.
_FILE = """INSERT INTO files VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET
    (account, signature, problem, conversation, active_at, state) =
    (?2, ?3, ?4, ifnull(?5, conversation), iif(?5 IS NULL, active_at, ?6), ?7)"""
_WALL = "INSERT OR IGNORE INTO walls VALUES (?, ?, ?, ?)"
_CONVERSATION = """INSERT INTO conversations (id, parent, title, workspace, model) VALUES (?, ?, ?, ?, ?)
    ON CONFLICT DO UPDATE SET (parent, title, workspace, model) =
    (excluded.parent, excluded.title, excluded.workspace, excluded.model) RETURNING key"""


def update(
    db: sqlite3.Connection, accounts: Iterable[Account], progress: Progress | None = None, since: float = 0
) -> None:
    """Index every file that has changed, or only those written after `since`."""
    accounts = tuple(accounts)
    files = changed_files(db, accounts, since)
    batch: list[Scan] = []
    due = 0.0
    for done, scan in enumerate(_scans(list(files), accounts), 1):
        batch.append(scan)
        if done == len(files) or time.monotonic() >= due:  # short transactions give other writers their turn
            store(db, batch, files)
            batch, due = [], time.monotonic() + _BATCH_SECONDS
            if progress:
                progress(done, len(files))
    mask_titles(db)
    with suppress(Problem):  # the figures do not depend on it, and the dashboard names the cause
        texts.forget_deleted()


def changed_files(db: sqlite3.Connection, accounts: Iterable[Account], since: float = 0) -> dict[str, str]:
    """The path and account of each file that needs reading, newest first. Forgets the files that are gone."""
    known = {os.fsdecode(path): signature for path, signature in db.execute("SELECT path, signature FROM files")}
    changed = [
        (-signature.modified, path, account.id)
        for account in accounts
        for path, signature in conversation_files(account.gemini_dir).items()
        if known.pop(path, None) != signature.text and signature.modified >= since
    ]
    forget(db, known)
    return {path: account for _, path, account in sorted(changed)}


def forget(db: sqlite3.Connection, paths: Iterable[str]) -> None:
    """A deleted conversation keeps its figures and loses its title, which may be the person's own words."""
    if gone := [(os.fsencode(path),) for path in paths]:
        with writing(db):
            db.executemany("DELETE FROM files WHERE path = ?", gone)
            db.execute(
                "UPDATE conversations SET title = '' "
                "WHERE title != '' AND key NOT IN (SELECT conversation FROM files WHERE conversation IS NOT NULL)"
            )
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def mask_titles(db: sqlite3.Connection) -> None:
    """A title may have been stored before something in it was known to be a secret."""
    query = "UPDATE conversations SET title = replace(title, ?1, ?2) WHERE instr(title, ?1)"
    db.executemany(query, [(secret, MASK) for secret in hidden()])


def store(db: sqlite3.Connection, scans: Iterable[Scan], accounts: Mapping[str, str]) -> None:
    """All of them or none. `accounts` gives the account of each path."""
    with writing(db):
        for scan in scans:
            _store(db, scan, accounts[scan.path])


def store_wall(db: sqlite3.Connection, account: str, wall: Wall) -> None:
    """For a quota error that agy sent us, which its file may not have."""
    db.execute(_WALL, (wall.at, wall.model, wall.resets_at, account))


def _scans(paths: list[str], accounts: tuple[Account, ...]) -> Iterator[Scan]:
    if paths:
        mask_secrets(accounts)
    workers = min(os.cpu_count() or 1, _MAX_WORKERS, len(paths) // _FILES_PER_WORKER)
    if workers < 2:
        yield from map(scan_file, paths)
        return
    from agytui.ledger.workers import scan_in_parallel

    yield from scan_in_parallel(paths, workers)


def _store(db: sqlite3.Connection, scan: Scan, account: str) -> None:
    key = None
    if scan.conversation:
        [(key,)] = db.execute(_CONVERSATION, scan.conversation)
        owner = (key, account)
        db.executemany(_CALLS, (row + owner for row in scan.calls))
        db.executemany(_COMPACTIONS, [row + owner for row in scan.compactions])
        db.executemany(_COLD_CALL, scan.cold_calls)
        db.executemany(_WALL, [(*row, account) for row in scan.walls])
    row = os.fsencode(scan.path), account, scan.signature, scan.problem, key, scan.active_at, scan.state
    db.execute(_FILE, row)
