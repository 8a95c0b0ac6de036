"""What agy sends to a status-line command."""

from typing import NamedTuple

from agytui.agy.fields import Json, child, label


class Payload(NamedTuple):
    """Only what the line depends on, so two that are equal bring no news."""

    conversation: str
    model: str
    email: str
    plan: str
    quota: Json


def parse_payload(fields: Json) -> Payload:
    model, quota = child(fields, "model"), child(fields, "quota")
    return Payload(
        conversation=label(fields, "conversation_id") or label(fields, "session_id"),
        model=label(model, "display_name") or label(model, "id"),
        email=label(fields, "email"),
        plan=label(fields, "plan_tier"),
        quota={name: _without_countdown(child(quota, name)) for name in quota},
    )


def _without_countdown(bucket: Json) -> Json:
    return {key: value for key, value in bucket.items() if key != "reset_in_seconds" or "reset_time" not in bucket}
