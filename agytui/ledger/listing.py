"""Every conversation that the ledger has seen, with its figures."""

import os
import sqlite3

from msgspec import Struct

from agytui.conversations.database import has_writer
from agytui.conversations.model import Usage

_BUSY = ("working", "waiting", "compacting")


class Listed(Struct, frozen=True):
    id: str
    parent: str
    title: str
    workspace: str
    model: str
    path: str
    """Of its newest copy. Empty if it has been deleted."""
    account: str
    state: str
    active_at: float
    calls: int
    compactions: int
    usage: Usage


def all_conversations(db: sqlite3.Connection) -> list[Listed]:
    """Less those that agy opened and nobody spoke in."""
    rows = db.execute(
        """SELECT id, parent, title, workspace, model, path, coalesce(file.account, spent.account), state,
            coalesce(active_at, at, 0), ifnull(calls, 0), ifnull(compactions, 0),
            ifnull(input, 0), ifnull(cache_read, 0), ifnull(output, 0), ifnull(thinking, 0)
        FROM conversations
        LEFT JOIN (SELECT conversation AS key, path, account, state, max(active_at) AS active_at FROM files
            GROUP BY 1) file USING (key)
        LEFT JOIN (SELECT conversation AS key, account, max(at) AS at, sum(kind = 'reply') AS calls,
            sum(input) AS input, sum(cache_read) AS cache_read, sum(output) AS output, sum(thinking) AS thinking
            FROM calls GROUP BY 1) spent USING (key)
        LEFT JOIN (SELECT conversation AS key, count(*) AS compactions FROM compactions WHERE NOT silent
            GROUP BY 1) USING (key)
        WHERE active_at > 0 OR at IS NOT NULL"""
    )
    return [
        Listed(
            id_, parent, title, workspace, model, path, account, _state(path, state), at, calls, shrunk, Usage(*used)
        )
        for id_, parent, title, workspace, model, raw, account, state, at, calls, shrunk, *used in rows
        for path in [os.fsdecode(raw or b"")]
    ]


def _state(path: str, stored: str) -> str:
    """A run that dies writes nothing to say so."""
    if not path:
        return "deleted"
    return "died" if stored in _BUSY and has_writer(path) is False else stored
