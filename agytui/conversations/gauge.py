"""What the calls so far say about the context window and the cache."""

import math
from collections.abc import Iterable
from itertools import islice, pairwise, takewhile

from msgspec import Struct
from msgspec.structs import replace

from agytui.conversations.model import Call, Checkpoint, Context, Conversation, Usage

NEAR_SHARE = 0.85
NEAR_CALLS = 3
_RECENT_CALLS = 10
_CACHEABLE = 4096
# The limits that a published audit of agy found, for releases that record none. The first match wins.
_ASSUMED_LIMITS = (("3.1 pro", 128_000), ("opus 4.6", 160_000), ("opus 5.5", 840_000), ("", 256_000))


class Gauge(Struct, frozen=True):
    used: int
    limit: int
    limit_assumed: bool
    calls_left: int | None = None
    """An estimate from recent growth; None until the window has grown."""
    summarised: bool = False
    """A summary has been written since, and only the next call will tell the new size."""

    @property
    def share(self) -> float:
        return self.used / self.limit

    @property
    def near(self) -> bool:
        soon = self.calls_left is not None and self.calls_left <= NEAR_CALLS
        return (soon or self.share >= NEAR_SHARE) and not self.summarised


def gauge(context: Context, calls: Iterable[Call] = ()) -> Gauge:
    model = context.model.lower().replace("-", " ").replace(".", " ")
    limit = context.limit or next(limit for name, limit in _ASSUMED_LIMITS if name.replace(".", " ") in model)
    # The first figure is measured differently, so the step from it is not growth.
    recent = history(calls)[1:][-_RECENT_CALLS - 1 :]
    growth = [after - before for before, after in pairwise(recent) if after >= before]
    calls_left = max(0, math.floor((limit - context.used) * len(growth) / sum(growth))) if sum(growth) else None
    return Gauge(context.used, limit, context.limit is None, calls_left)


def gauge_of(conversation: Conversation) -> Gauge | None:
    if conversation.context is None:
        return None
    measured_at = max((call.step for call in conversation.calls if call.context), default=0)
    applied = {found.step for found in conversation.compactions}
    newer = takewhile(lambda step: step.index > measured_at, reversed(conversation.steps))
    summarised = any(isinstance(step, Checkpoint) and step.usable and step.index not in applied for step in newer)
    return replace(gauge(conversation.context, conversation.calls), summarised=summarised)


def history(calls: Iterable[Call]) -> list[int]:
    """The context at each reply."""
    return [call.context for call in calls if call.context]


def total_usage(calls: Iterable[Call]) -> Usage:
    return sum((call.usage for call in calls), Usage())


def cache_misses(conversation: Conversation) -> list[Call]:
    """Replies that paid for their whole prompt again. The first after a compaction has nothing cached to lose."""
    replies = [call for call in conversation.calls if call.kind == "reply"]
    warm_from = next((number for number, call in enumerate(replies) if call.usage.cache_read), len(replies))
    return [
        call
        for before, call in pairwise(replies[warm_from:])
        if not call.usage.cache_read
        and before.usage.prompt >= _CACHEABLE
        and not (call.context < before.context and any(c.step <= call.step for c in conversation.compactions))
    ]


def refills(conversation: Conversation) -> list[Call]:
    """The first reply in each new window, after a compaction or a truncation."""
    found: list[Call] = []
    for shrunk in conversation.compactions:
        after = (c for c in conversation.calls if c.context == shrunk.after and c.step >= shrunk.step)
        found += islice(after, 1)
    return found
