"""What forecasts look up in the ledger. Each query reads a bounded number of the newest calls."""

import sqlite3
from typing import NamedTuple

from agytui.conversations.model import Usage

CALLS_READ = 5000
_TURNS = 300


class TurnRow(NamedTuple):
    conversation: str
    at: float
    opening: bool
    calls: int
    smallest: int
    largest: int
    """The prompt sizes of its calls."""
    prompt: int
    uncached: int
    """The input of its calls, but for the largest."""
    output: int


class Spent(NamedTuple):
    at: float
    model: str
    usage: Usage
    background: bool = False


def recent_turns(db: sqlite3.Connection) -> list[TurnRow]:
    """The person's own, on any account, oldest first."""
    rows = db.execute(
        """SELECT id, min(at), turn = 0, count(*), min(input + cache_read), max(input + cache_read),
            sum(input + cache_read), sum(input) - max(input), sum(output)
        FROM (SELECT * FROM calls WHERE kind = 'reply' ORDER BY at DESC LIMIT ?)
        JOIN conversations ON key = conversation WHERE parent = '' AND turn >= 0 AND input + cache_read > 0
        GROUP BY conversation, turn ORDER BY min(at) DESC LIMIT ?""",
        (CALLS_READ, _TURNS),
    )
    return [TurnRow(name, at, bool(opening), *rest) for name, at, opening, *rest in rows][::-1]


def recent_calls(db: sqlite3.Connection, account: str, since: float) -> list[Spent]:
    """Oldest first. If there are `CALLS_READ` of them, earlier ones may be missing."""
    rows = db.execute(
        "SELECT at, model, input, cache_read, output FROM calls WHERE at > ? AND account = ? ORDER BY at DESC LIMIT ?",
        (since, account, CALLS_READ),
    )
    return [Spent(at, model, Usage(fresh, cached, output)) for at, model, fresh, cached, output in rows][::-1]


def spent_since(db: sqlite3.Connection, account: str, since: float) -> list[Spent]:
    """Totals by model, with the work of subagents, summaries, titles and tools apart."""
    rows = db.execute(
        """SELECT calls.model, parent != '' OR kind NOT IN ('reply', 'retry'), sum(input), sum(cache_read), sum(output)
        FROM calls JOIN conversations ON key = conversation WHERE at > ? AND account = ? GROUP BY 1, 2""",
        (since, account),
    )
    return [Spent(since, model, Usage(*usage), bool(background)) for model, background, *usage in rows]


def recent_models(db: sqlite3.Connection, account: str) -> list[str]:
    """The last used first."""
    rows = db.execute(
        """SELECT calls.model FROM (SELECT * FROM calls WHERE kind = 'reply' ORDER BY at DESC LIMIT ?) AS calls
        JOIN conversations ON key = conversation WHERE account = ? AND calls.model != '' AND parent = ''
        GROUP BY 1 ORDER BY max(at) DESC""",
        (CALLS_READ, account),
    )
    return [model for (model,) in rows]
