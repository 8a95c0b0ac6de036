"""Usage totals, over a period and in groups."""

import sqlite3
from typing import NamedTuple

# A subagent's cost goes to the conversation that it worked for.
_TOPMOST = """WITH RECURSIVE up (key, id, parent, title, depth) AS (
    SELECT key, id, parent, title, 0 FROM conversations
    UNION ALL SELECT up.key, c.id, c.parent, c.title, depth + 1 FROM up JOIN conversations c ON c.id = up.parent
    WHERE depth < 16),
top AS MATERIALIZED (SELECT key, id, title, max(depth) FROM up GROUP BY key)"""
GROUPS = {
    "day": "date(at, 'unixepoch', 'localtime')",
    "model": "model",
    "project": "(SELECT workspace FROM conversations WHERE key = conversation)",
    "account": "account",
    "conversation": "(SELECT id FROM top WHERE top.key = conversation)",
}


class Totals(NamedTuple):
    conversations: int = 0
    calls: int = 0
    compactions: int = 0
    input: int = 0
    cache_read: int = 0
    output: int = 0
    thinking: int = 0


def totals(db: sqlite3.Connection, since: float = 0) -> Totals:
    return _grouped(db, "''", "", since).get("", Totals())


def totals_by(db: sqlite3.Connection, group: str, since: float = 0) -> dict[str, Totals]:
    """Days in order; any other group with the largest first."""
    rows = _grouped(db, GROUPS[group], "GROUP BY 1", since)
    if group == "day":
        return rows
    return dict(sorted(rows.items(), key=lambda row: -(row[1].input + row[1].cache_read + row[1].output)))


def titles(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT id, title FROM conversations"))


def _grouped(db: sqlite3.Connection, key: str, group_by: str, since: float) -> dict[str, Totals]:
    query = f"{_TOPMOST} SELECT {key}, count(*) FROM compactions WHERE at >= ? AND NOT silent {group_by}"
    compactions = dict(db.execute(query, (since,)))
    rows = db.execute(
        f"""{_TOPMOST} SELECT {key}, count(DISTINCT conversation), sum(kind = 'reply'),
        sum(input), sum(cache_read), sum(output), sum(thinking) FROM calls WHERE at >= ? {group_by}""",
        (since,),
    )
    return {
        name: Totals(conversations, calls, compactions.get(name, 0), *tokens)
        for name, conversations, calls, *tokens in rows
        if conversations
    }
