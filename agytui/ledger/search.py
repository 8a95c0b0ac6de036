"""Searches the text index."""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from agytui.ledger.texts import GAP, STEP_BITS, phrase, rows_of
from agytui.text import clean, one_line

MAX_WORDS = 12
MAX_LENGTH = 200
_OPEN, _CLOSE = "\x02", "\x03"
_LEAD, _TAIL = 24, 240


class Match(NamedTuple):
    step: int
    kind: str
    parts: tuple[str, ...]
    """A line around the match: other text and matching text, by turns."""


def words_of(typed: str) -> list[str]:
    return list(dict.fromkeys(clean(typed[:MAX_LENGTH]).split()))[:MAX_WORDS]


def conversations_with(db: sqlite3.Connection, word: str) -> set[str]:
    """Their ids."""
    rows = db.execute(
        f"SELECT id FROM sources WHERE key IN (SELECT rowid >> {STEP_BITS} FROM passages WHERE passages MATCH ?)",
        (phrase(word),),
    )
    return {id_ for (id_,) in rows}


def matches(db: sqlite3.Connection, conversation: str, words: Sequence[str], count: int) -> list[Match]:
    """The first steps that have all of the words, or failing that any."""
    source = db.execute("SELECT key FROM sources WHERE id = ?", (conversation,)).fetchone()
    if not (source and words):
        return []
    first, last = rows_of(source[0])
    for query in dict.fromkeys(joint.join(map(phrase, words)) for joint in (" AND ", " OR ")):
        rows = db.execute(
            "SELECT rowid, kind, highlight(passages, 0, ?, ?) FROM passages WHERE passages MATCH ? "
            "AND rowid BETWEEN ? AND ? LIMIT ?",
            (_OPEN, _CLOSE, query, first, last, count),
        )
        if found := [Match(row - first, kind, _around_first(marked)) for row, kind, marked in rows]:
            return found
    return []


def glimpse(db: sqlite3.Connection, conversation: str) -> list[Match]:
    """The first prompt, the last one, and the last reply."""
    found = {}
    for (key,) in db.execute("SELECT key FROM sources WHERE id = ?", (conversation,)).fetchall():
        first, last = rows_of(key)
        for kind, order in (("prompt", "ASC"), ("prompt", "DESC"), ("reply", "DESC")):
            query = (
                f"SELECT rowid, text FROM passages WHERE rowid BETWEEN ? AND ? AND kind = ? ORDER BY 1 {order} LIMIT 1"
            )
            for row, text in db.execute(query, (first, last, kind)):
                found[row] = Match(row - first, kind, (one_line(text.replace(GAP, ""), _TAIL),))
    return sorted(found.values())


def _around_first(marked: str) -> tuple[str, ...]:
    before, _, rest = marked.replace(GAP, "").partition(_OPEN)
    line = before.rpartition("\n")[2].lstrip()
    lead = line if len(line) <= _LEAD else "…" + line[-_LEAD:]
    text = f"{lead}{_OPEN}{rest[:_TAIL]}".replace("\n", " ").replace("\t", " ")
    return tuple(text.replace(_CLOSE, _OPEN).split(_OPEN))
