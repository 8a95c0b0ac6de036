"""Picks fields out of agy's JSON. Every field is optional, and one of an unexpected type costs only itself."""

import json
from datetime import UTC, datetime
from typing import Any

from agytui.errors import Problem
from agytui.text import clean, one_line

Json = dict[str, Any]
_FIRST_REAL_YEAR = 2000


def parse_object(raw: bytes | str, source: str) -> Json:
    try:
        value = json.loads(raw)
    except (ValueError, RecursionError) as error:
        raise Problem(f"{source} is not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise Problem(f"{source} is not a JSON object")
    return value


def child(parent: Json, key: str) -> Json:
    value = parent.get(key)
    return value if isinstance(value, dict) else {}


def children(parent: Json, key: str) -> list[Json]:
    value = parent.get(key)
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def label(parent: Json, key: str) -> str:
    """A short value, as one clean line."""
    return one_line(clean(text(parent, key)))


def text(parent: Json, key: str) -> str:
    """A value as it came, not yet clean."""
    value = parent.get(key)
    return value if isinstance(value, str) else ""


def number(parent: Json, key: str) -> float | None:
    value = parent.get(key)
    return value if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15 else None


def moment(written: str) -> float | None:
    """An RFC 3339 time. agy writes 1970 for a window that has not started."""
    try:
        parsed = datetime.fromisoformat(written)
    except ValueError:
        return None
    return parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp() if _FIRST_REAL_YEAR <= parsed.year < 3000 else None
