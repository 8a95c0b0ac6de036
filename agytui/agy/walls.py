"""Recognises a spent quota in agy's errors."""

import re

from msgspec import Struct

from agytui.agy.fields import moment
from agytui.conversations.model import Conversation, Failure
from agytui.formats import MINUTE

# A plain 429 is a short rate limit, which agy retries by itself. So is the next, unless it names a long wait.
_CAPACITY = "exhausted your capacity"
_SHORT_WAIT = 5 * MINUTE
_SPENT = re.compile(r"QUOTA_EXHAUSTED|quota reached|exhausted your quota|credits balance is too low", re.IGNORECASE)
_RESET_TIME = re.compile(r"quotaResetTimeStamp\W+(\d{4}-[\d:.T-]+(?:Z|[+-]\d\d:\d\d))")
_RESET_IN = re.compile(
    r"(?:Resets in |will reset after |quotaResetDelay\W+)(?=\d)"
    r"(?:(\d{1,4})h)?(?:(\d{1,4})m(?!s))?(?:(\d{1,7})\S{0,12}?s)?"
)


class Wall(Struct, frozen=True):
    at: float
    model: str
    resets_at: float | None


def wall_in(error: str, model: str, at: float) -> Wall | None:
    """`error` must come from agy, never from the model or a tool."""
    spent = _SPENT.search(error)
    if not spent and _CAPACITY not in error:
        return None
    stamp, wait = _RESET_TIME.search(error), _RESET_IN.search(error)
    resets_at = moment(stamp[1]) if stamp else None
    if resets_at is None and wait and any(wait.groups()):
        hours, minutes, seconds = (int(part or 0) for part in wait.groups())
        resets_at = at + hours * 3600 + minutes * 60 + (0 if wait[0].endswith("ms") else seconds)
    return Wall(at, model, resets_at) if spent or (resets_at or at) - at > _SHORT_WAIT else None


def walls_of(conversation: Conversation) -> list[Wall]:
    found = []
    for step in conversation.steps:
        if isinstance(step, Failure):
            refused = (model for model, error in reversed(conversation.refusals) if error in step.details)
            model = next(refused, conversation.context.model if conversation.context else "")
            if wall := wall_in(step.details, model, step.at):
                found.append(wall)
    return found
