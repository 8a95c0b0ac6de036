"""The text index: what was said in each conversation and what it wasted, for as long as its file exists.

A passage is the text of one step. Its row id is the conversation's key and the step's index, side by side.
"""

import os
import re
import sqlite3
from collections.abc import Collection, Iterable
from typing import NamedTuple

from agytui.conversations.model import Checkpoint, Conversation, Failure, Note, Prompt, Reply, Step, Tool
from agytui.ledger.store import has_texts, once_more_if_damaged, open_texts
from agytui.ledger.transactions import writing

STEP_BITS = 24
GAP = "\x1f"
"""Parts two words for the index. Clean text has no control characters, so it can be taken out again."""

# Scripts that are written without spaces (Thai, Lao, Myanmar, Khmer, kana, Han), and Hangul, whose words run on.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
    "\uff66-\uff9f\U00020000-\U0003ffff]+"
)


class Waste(NamedTuple):
    kind: str
    subject: str
    """The file, folder or command."""
    step: int
    at: float
    times: int
    tokens: int


def spaced(text: str) -> str:
    """Makes each character of such a script a word, so that a phrase of them finds a word of any length."""
    return text if text.isascii() else _UNSPACED.sub(lambda run: f"{GAP}{GAP.join(run[0])}{GAP}", text)


def phrase(typed: str) -> str:
    """An FTS5 query for these characters in this order, the last word perhaps unfinished. None of them is syntax."""
    return '"' + spaced(typed).replace('"', '""') + '"*'


def rows_of(key: int) -> tuple[int, int]:
    return key << STEP_BITS, ((key + 1) << STEP_BITS) - 1


def passage(step: Step) -> str:
    """What the live turn can show of a step, less the contents of a file that was only read."""
    match step:
        case Prompt() | Note():
            parts = [step.text]
        case Reply():
            parts = [step.text, step.thinking]
        case Tool():
            parts = [step.target, step.details, step.error, step.diff, "" if step.action == "read" else step.output]
        case Failure():
            parts = [step.message]
        case Checkpoint():
            parts = [step.title, step.summary]
        case _:
            parts = []
    return "\n".join(filter(None, parts))


def signatures(db: sqlite3.Connection) -> dict[str, tuple[str, str]]:
    """For each conversation's id: the file that its text came from, and how that file stood."""
    rows = db.execute("SELECT id, path, signature FROM sources")
    return {id_: (os.fsdecode(path), signature) for id_, path, signature in rows}


def store(db: sqlite3.Connection, conversation: Conversation, signature: str, wasted: Iterable[Waste]) -> None:
    """Writes only the passages that differ from those it has."""
    fresh = {
        step.index: (type(step).__name__.lower(), spaced(text))
        for step in conversation.steps
        if 0 <= step.index < 1 << STEP_BITS and (text := passage(step))
    }
    with writing(db):
        [(key,)] = db.execute(
            """INSERT INTO sources (id, path, signature) VALUES (?, ?, ?) ON CONFLICT DO UPDATE
            SET path = excluded.path, signature = excluded.signature RETURNING key""",
            (conversation.id, os.fsencode(conversation.path), signature),
        )
        first, last = rows_of(key)
        stale = []
        for row, kind, text in db.execute(
            "SELECT rowid, kind, text FROM passages WHERE rowid BETWEEN ? AND ?", (first, last)
        ):
            if fresh.get(row - first) == (kind, text):
                del fresh[row - first]
            else:
                stale.append((row,))
        db.executemany("DELETE FROM passages WHERE rowid = ?", stale)
        db.executemany(
            "INSERT INTO passages (rowid, kind, text) VALUES (?, ?, ?)",
            ((first + index, *found) for index, found in fresh.items()),
        )
        db.execute("DELETE FROM waste WHERE source = ?", (key,))
        db.executemany("INSERT INTO waste VALUES (?, ?, ?, ?, ?, ?, ?)", ((key, *found) for found in wasted))


def forget_deleted() -> None:
    """Erases the text of every conversation whose file is gone. Makes no index if there is none."""

    def work() -> None:
        with open_texts() as db:
            erase(db, [key for key, path in db.execute("SELECT key, path FROM sources") if not os.path.exists(path)])

    if has_texts():
        once_more_if_damaged(work)


def holding(db: sqlite3.Connection, secrets: Iterable[str]) -> list[int]:
    """The conversations that were indexed before one of these was known to be a secret."""
    query = f"SELECT DISTINCT rowid >> {STEP_BITS} FROM passages WHERE passages MATCH ? AND instr(text, ?)"
    return [key for secret in secrets for (key,) in db.execute(query, (phrase(secret), spaced(secret)))]


def erase(db: sqlite3.Connection, keys: Collection[int]) -> None:
    """For good: FTS5 keeps a deleted row's words until its segments are merged, and the log keeps old pages."""
    if keys:
        with writing(db):
            for key in keys:
                db.execute("DELETE FROM passages WHERE rowid BETWEEN ? AND ?", rows_of(key))
                db.execute("DELETE FROM waste WHERE source = ?", (key,))
                db.execute("DELETE FROM sources WHERE key = ?", (key,))
            db.execute("INSERT INTO passages (passages) VALUES ('optimize')")
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
