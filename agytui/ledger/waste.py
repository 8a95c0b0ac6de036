"""What could have been saved, from the ledger's figures and the text index's findings."""

from typing import Literal

from msgspec import Struct

from agytui.ledger.periods import Period
from agytui.ledger.queries import newest_files
from agytui.ledger.reports import WITHIN
from agytui.ledger.store import open_ledger, open_texts

Kind = Literal["compaction", "cache miss", "loop", "read again", "folder"]


class Wasted(Struct, frozen=True):
    """One kind of waste in one conversation. The step is that of the dearest case."""

    kind: Kind
    subject: str
    conversation: str
    title: str
    workspace: str
    path: str
    step: int
    count: int
    tokens: int
    estimated: bool
    seconds: float = 0


_COLUMNS = "id, step, max({0}), count(*), sum({0})"
_FIGURES = f"""SELECT 'compaction', '', {_COLUMNS.format("tokens")}, sum(tokens_estimated), total(seconds)
    FROM compactions JOIN conversations ON key = conversation WHERE at >= ?1 AND at < ?2 AND NOT silent GROUP BY id
    UNION ALL SELECT 'cache miss', '', {_COLUMNS.format("input")}, 0, 0
    FROM cold_calls JOIN calls USING (at, serial) JOIN conversations ON key = conversation
    WHERE at >= ?1 AND at < ?2 AND NOT refill GROUP BY id"""
# A copy of a file under another name has the same steps at the same times.
_FINDINGS = f"""SELECT kind, subject, id, step, max(tokens), sum(count), sum(tokens), kind != 'loop', 0
    FROM (SELECT *, min(source) FROM waste WHERE {WITHIN} GROUP BY at, step, kind, subject)
    JOIN sources ON key = source GROUP BY id, kind, subject"""


def ranked(period: Period) -> list[Wasted]:
    """Dearest first."""
    with open_texts() as db:
        rows = db.execute(_FINDINGS, period).fetchall()
    with open_ledger() as db:
        rows += db.execute(_FIGURES, period)
        files = newest_files(db)
        about = {
            id_: (title, workspace, files.get(key, ""))
            for key, id_, title, workspace in db.execute("SELECT key, id, title, workspace FROM conversations")
        }
    found = [
        Wasted(kind, subject, id_, *about[id_], step, count, tokens, bool(estimated), seconds)
        for kind, subject, id_, step, _, count, tokens, estimated, seconds in rows
        if id_ in about
    ]
    return sorted(found, key=lambda wasted: -wasted.tokens)
