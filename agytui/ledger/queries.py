"""What the dashboard and the commands look up in the ledger."""

import os
import sqlite3
from typing import NamedTuple

from agytui.accounts.pool import Account
from agytui.accounts.readings import load_reading
from agytui.accounts.standing import Facts
from agytui.agy.walls import Wall
from agytui.conversations.database import is_not_understood, signature
from agytui.conversations.model import Usage
from agytui.errors import Problem
from agytui.formats import DAY, short_path

WALL_MEMORY = 8 * DAY
"""No quota window is longer than a week."""


class Entry(NamedTuple):
    """A conversation file that can be read."""

    path: str
    account: str
    id: str
    parent: str
    title: str
    active_at: float


class Skipped(NamedTuple):
    path: str
    reason: str


def recent(db: sqlite3.Connection, count: int) -> list[Entry]:
    rows = db.execute(
        "SELECT path, account, id, parent, title, active_at FROM files JOIN conversations ON key = conversation "
        "WHERE active_at > 0 AND state != 'unreadable' "
        "GROUP BY id ORDER BY max(active_at) DESC LIMIT ?",  # the newest copy of each
        (count,),
    )
    return [Entry(os.fsdecode(path), *rest) for path, *rest in rows]


def newest_files(db: sqlite3.Connection) -> dict[int, str]:
    """The path of each conversation that still has a file, by its key."""
    rows = db.execute("SELECT conversation, path, max(active_at) FROM files WHERE conversation NOT NULL GROUP BY 1")
    return {key: os.fsdecode(path) for key, path, _ in rows}


def revision(db: sqlite3.Connection) -> tuple[object, ...]:
    """Differs when a file has been indexed with something new, or forgotten."""
    query = "SELECT count(*), total(active_at), total(length(state)), total(length(signature)) FROM files"
    return tuple(db.execute(query).fetchone())


def skipped(db: sqlite3.Connection) -> list[Skipped]:
    rows = db.execute("SELECT path, problem FROM files WHERE problem != '' ORDER BY path")
    return [Skipped(os.fsdecode(path), problem) for path, problem in rows]


def subagent_usage(db: sqlite3.Connection, conversation: str) -> Usage:
    """What its subagents spent, and theirs in turn."""
    family = db.execute(
        """WITH RECURSIVE family (key, id) AS (
            SELECT key, id FROM conversations WHERE parent = ?1
            UNION SELECT child.key, child.id FROM conversations child JOIN family ON child.parent = family.id)
        SELECT key FROM family WHERE id != ?1""",
        (conversation,),
    ).fetchall()
    if not family:
        return Usage()
    sums = db.execute(
        "SELECT total(input), total(cache_read), total(output), total(thinking) FROM calls "
        f"WHERE conversation IN ({', '.join(str(key) for (key,) in family)})"
    ).fetchone()
    return Usage(*map(int, sums))


def spent_today(db: sqlite3.Connection, account: str, now: float) -> int:
    """Tokens in the last 24 hours. A file that is not understood may hold any number, and is a `Problem`."""
    for raw, cause in db.execute("SELECT path, problem FROM files WHERE account = ? AND problem != ''", (account,)):
        written = signature(path := os.fsdecode(raw))
        if is_not_understood(cause) and written and written.modified > now - DAY:
            raise Problem(f"The spending cap cannot be held, since {short_path(path)} is not understood: {cause}.")
    query = "SELECT total(input + cache_read + output) FROM calls WHERE at > ? AND account = ?"
    return int(db.execute(query, (now - DAY, account)).fetchone()[0])


def account_facts(db: sqlite3.Connection, account: Account, now: float) -> Facts:
    rows = db.execute(
        "SELECT at, model, resets_at FROM walls WHERE account = ? AND ifnull(resets_at, at + ?) > ? ORDER BY at",
        (account.id, DAY, now),
    )
    walls = tuple(Wall(*row) for row in rows)
    replies = db.execute(
        "SELECT model, max(at) FROM calls WHERE at > ? AND account = ? AND kind = 'reply' GROUP BY model",
        (walls[0].at if walls else now, account.id),
    )
    return Facts(account, load_reading(account.id), walls, dict(replies))
