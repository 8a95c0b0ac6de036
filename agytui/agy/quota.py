"""Quota as agy reports it, in the status line and in its reply to `usage`."""

from msgspec import Struct

from agytui.agy.fields import Json, child, children, label, moment, number
from agytui.formats import DAY
from agytui.text import clean, one_line


class Bucket(Struct, frozen=True):
    id: str
    remaining: float | None = None
    """From 0 to 1."""
    resets_at: float | None = None
    disabled: bool = False


def statusline_buckets(quota: Json, now: float) -> tuple[Bucket, ...]:
    return tuple(_bucket(one_line(clean(name)), child(quota, name), now) for name in quota)


def usage_buckets(command: Json, now: float) -> tuple[Bucket, ...]:
    """From the `command` object of a usage reply."""
    return tuple(
        _bucket(label(fields, "id"), fields, now)
        for group in children(child(command, "data"), "groups")
        for fields in children(group, "buckets")
    )


def _bucket(name: str, fields: Json, now: float) -> Bucket:
    # `remaining_amount` has no total to go with it, and agy sends it as 0 for "unknown".
    remaining, wait = number(fields, "remaining_fraction"), number(fields, "reset_in_seconds")
    resets_at = moment(label(fields, "reset_time"))
    if "reset_time" not in fields and wait and 0 < wait < 366 * DAY:
        resets_at = now + wait
    known = remaining is not None and 0 <= remaining <= 1
    return Bucket(name, remaining if known else None, resets_at, fields.get("disabled") is True)
