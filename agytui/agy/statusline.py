"""What a status line is made from: agy's input, and the end of the conversation's file."""

from typing import TYPE_CHECKING, NamedTuple

from agytui.agy.fields import Json, child, label

if TYPE_CHECKING:
    import sqlite3

_NEWS = """SELECT (SELECT idx || ' ' || length(data) FROM gen_metadata ORDER BY idx DESC LIMIT 1),
    (SELECT idx || ' ' || status FROM steps WHERE idx = (SELECT max(idx) FROM steps) AND step_type = 17)"""


class Payload(NamedTuple):
    """Only what the line depends on, so two that are equal bring no news."""

    conversation: str
    model: str
    email: str
    plan: str
    quota: Json


class Line(NamedTuple):
    """A status line, and what would put it out of date."""

    text: str
    until: float
    files: list[str]
    """Any change to one of these does."""
    conversation: str = ""
    news: str = ""
    """The conversation's file, and what `news_in` gave for it."""
    settled: bool = False
    """That file had no commit under way, so its size and time tell of the next."""


def parse_payload(fields: Json) -> Payload:
    model, quota = child(fields, "model"), child(fields, "quota")
    return Payload(
        conversation=label(fields, "conversation_id") or label(fields, "session_id"),
        model=label(model, "display_name") or label(model, "id"),
        email=label(fields, "email"),
        plan=label(fields, "plan_tier"),
        quota={name: _without_countdown(child(quota, name)) for name in quota},
    )


def news_in(db: "sqlite3.Connection") -> str:
    """Differs after a model call or an error. Streaming text and tool steps do not change the line."""
    return str(db.execute(_NEWS).fetchone())


def _without_countdown(bucket: Json) -> Json:
    return {key: value for key, value in bucket.items() if key != "reset_in_seconds" or "reset_time" not in bucket}
