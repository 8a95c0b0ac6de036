"""Usage totals, over a period and in groups."""

import sqlite3
from typing import NamedTuple

from agytui.conversations.model import Usage
from agytui.ledger.periods import ALL_TIME, Period

# A subagent's cost goes to the conversation that it worked for.
TOPMOST = """WITH RECURSIVE up (key, id, parent, title, depth) AS (
    SELECT key, id, parent, title, 0 FROM conversations
    UNION ALL SELECT up.key, c.id, c.parent, c.title, depth + 1 FROM up JOIN conversations c ON c.id = up.parent
    WHERE depth < 16),
top AS MATERIALIZED (SELECT key, id, title, max(depth) FROM up GROUP BY key)"""
WITHIN = "at >= ? AND at < ?"
_LOCAL = "CAST(at AS INT), 'unixepoch', 'localtime'"
CALENDAR = {
    "day": f"date({_LOCAL})",
    "week": f"date({_LOCAL}, '-6 days', 'weekday 1')",
    "month": f"strftime('%Y-%m', {_LOCAL})",
}
GROUPS = {
    **CALENDAR,
    "model": "model",
    "project": "(SELECT workspace FROM conversations WHERE key = conversation)",
    "account": "account",
    "conversation": "(SELECT id FROM top WHERE top.key = conversation)",
}
_SLICE_SECONDS = 900
"""Every time zone's hours begin on a quarter of an hour."""


class Totals(NamedTuple):
    conversations: int = 0
    calls: int = 0
    compactions: int = 0
    input: int = 0
    cache_read: int = 0
    output: int = 0
    thinking: int = 0


class Slice(NamedTuple):
    """What was spent in one quarter of an hour, on one model, project and account."""

    at: int
    model: str
    project: str
    account: str
    usage: Usage


def totals(db: sqlite3.Connection, period: Period = ALL_TIME) -> Totals:
    return _grouped(db, "''", "", period).get("", Totals())


def totals_by(db: sqlite3.Connection, group: str, period: Period = ALL_TIME) -> dict[str, Totals]:
    """Dates in order; any other group with the largest first."""
    rows = _grouped(db, GROUPS[group], "GROUP BY 1", period)
    if group in CALENDAR:
        return rows
    return dict(sorted(rows.items(), key=lambda row: -(row[1].input + row[1].cache_read + row[1].output)))


def slices(db: sqlite3.Connection, period: Period) -> list[Slice]:
    rows = db.execute(
        f"""SELECT CAST(at / {_SLICE_SECONDS} AS INT) * {_SLICE_SECONDS}, model, workspace, account,
        sum(input), sum(cache_read), sum(output), sum(thinking) FROM calls JOIN (SELECT key, workspace FROM
        conversations) ON key = conversation WHERE {WITHIN} AND at > 0 GROUP BY 1, 2, 3, 4""",
        period,
    )
    return [Slice(at, model, project, account, Usage(*usage)) for at, model, project, account, *usage in rows]


def titles(db: sqlite3.Connection) -> dict[str, str]:
    return dict(db.execute("SELECT id, title FROM conversations"))


def _grouped(db: sqlite3.Connection, key: str, group_by: str, period: Period) -> dict[str, Totals]:
    query = f"{TOPMOST} SELECT {key}, count(*) FROM compactions WHERE {WITHIN} AND NOT silent {group_by}"
    compactions = dict(db.execute(query, period))
    rows = db.execute(
        f"""{TOPMOST} SELECT {key}, count(DISTINCT conversation), sum(kind = 'reply'),
        sum(input), sum(cache_read), sum(output), sum(thinking) FROM calls WHERE {WITHIN} {group_by}""",
        period,
    )
    found = {name: Totals(0, 0, count) for name, count in compactions.items()}  # one may have no call beside it
    for name, conversations, calls, *tokens in rows:
        if conversations:
            found[name] = Totals(conversations, calls, compactions.get(name, 0), *tokens)
    return dict(sorted(found.items()))
