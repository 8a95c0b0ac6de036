"""What agy sends to a status-line command."""

from msgspec import Struct

from agytui.agy.fields import child, label, parse_object
from agytui.agy.quota import Bucket, statusline_buckets


class Payload(Struct, frozen=True):
    conversation: str
    model: str
    email: str
    plan: str
    buckets: tuple[Bucket, ...]


def parse_payload(raw: bytes, now: float) -> Payload:
    fields = parse_object(raw, "the status-line input")
    model = child(fields, "model")
    return Payload(
        conversation=label(fields, "conversation_id") or label(fields, "session_id"),
        model=label(model, "display_name") or label(model, "id"),
        email=label(fields, "email"),
        plan=label(fields, "plan_tier"),
        buckets=statusline_buckets(child(fields, "quota"), now),
    )
