"""Decodes a row of `gen_metadata`: one request for a reply, with the context window that it saw."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from agytui.conversations import schema_pb2 as pb
from agytui.conversations.model import Context, Usage
from agytui.text import clean, one_line

_NOTHING = Usage()
_CHAT = 7
_GROUPS = {0: "system", 1: "system", 2: "tools", 3: "rules", 4: "MCP", 5: "skills", 6: "agents"}
_CHAT_PARTS = {
    b"USER_INPUT": "prompts",
    b"PLANNER_RESPONSE": "replies",
    b"VIEW_FILE": "files",
    b"RUN_COMMAND": "commands",
    b"CODE_ACTION": "edits",
    b"CHECKPOINT": "summary",
    b"GENERIC": "results",
}


class Generation(Struct, frozen=True, gc=False):
    steps: list[int]
    model: str
    usage: Usage | None
    """None if no attempt gave a reply."""
    response_id: bytes
    failed_attempts: Sequence[Usage]
    first_step: int
    truncated: bool
    used: int
    limit: int
    error: str


def decode_generation(blob: bytes) -> Generation:
    row = pb.Generation.FromString(blob)
    chat = row.chat
    start, stored = chat.start, chat.usage
    window = start.window
    usage, failed = split_attempts(stored, chat.attempts)
    return Generation(
        row.steps[:],
        _model_name(chat.model_name or chat.model),
        usage,
        stored.response_id,
        failed,
        start.first_step,
        window.truncation_reason > 0,
        window.used,
        window.limit,
        "" if usage else clean(row.error),
    )


def split_attempts(stored: pb.Usage, attempts: Sequence[pb.Attempt]) -> tuple[Usage | None, Sequence[Usage]]:
    """The usage of the attempt that answered, and of those that failed.

    The list of attempts repeats the one that answered, and the stored figure may be that one or the sum of them all.
    """
    usage, count = Usage(stored.input, stored.cache_read, stored.output, stored.thinking), len(attempts)
    if (count == 0 or (count == 1 and not attempts[0].error)) and usage != _NOTHING:
        return usage, ()
    spent = [(attempt, cost) for attempt in attempts if (cost := _usage(attempt.usage)) != _NOTHING]
    costs = [cost for _, cost in spent]
    if usage not in (_NOTHING, sum(costs, _NOTHING), *costs):
        return usage, costs
    if spent and not spent[-1][0].error:
        return costs[-1], costs[:-1]
    return None, costs


def decode_context(blob: bytes, *, first: bool) -> Context | None:
    """The gauge, from a conversation's newest row: the only one that says what fills the window."""
    generation = decode_generation(blob)
    used = window_used(generation, first=first)
    parts = Counter[str]()
    for group in pb.Breakdown.FromString(pb.Generation.FromString(blob).chat.start.window.breakdown).groups:
        if group.kind == _CHAT:
            for part in group.parts:
                parts[_CHAT_PARTS.get(part.name.rpartition(b" ")[2], "other")] += part.tokens
        else:
            parts[_GROUPS.get(group.kind) or one_line(clean(group.name), 20).lower()] += group.tokens
    return Context(used, generation.limit or None, generation.model, tuple((+parts).most_common())) if used else None


def bare_context(generations: Sequence[Generation]) -> Context | None:
    """The gauge without its parts, which spares reading the newest row, the size of the whole prompt, again."""
    for generation in reversed(generations):
        if used := window_used(generation, first=generation is generations[0]):
            return Context(used, generation.limit or None, generation.model)
    return None


def window_used(generation: Generation, *, first: bool) -> int:
    """agy compacts by its own estimate, not by the prompt's size. The first estimate leaves out the system prompt."""
    if generation.usage and (first or not generation.used):
        return max(generation.used, generation.usage.prompt)
    return generation.used


def _usage(stored: pb.Usage) -> Usage:
    return Usage(stored.input, stored.cache_read, stored.output, stored.thinking)


@lru_cache(maxsize=256)
def _model_name(raw: bytes) -> str:
    return one_line(clean(raw), 80)
