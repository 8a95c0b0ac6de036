"""Joins steps and generations into model calls, each counted once."""

from collections.abc import Iterator, Mapping, Sequence
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from agytui.conversations import schema_pb2 as pb
from agytui.conversations.generations import Generation, split_attempts, window_used
from agytui.conversations.model import IN_FLIGHT, Call, CallKind, Checkpoint, Status, Step, StepType, Usage
from agytui.conversations.steps import seconds

_REPLY = int(StepType.REPLY)
_ATTEMPTS = 64
_PROMPT_OVER_ESTIMATE = 1.1


class Mark(Struct, frozen=True, gc=False):
    """What counting needs of a step."""

    kind: int
    status: int
    at: float
    metadata: bytes
    """Kept only if the step records usage."""


def decode_mark(kind: int, status: int, metadata: bytes) -> Mark:
    stamp = pb.Stamp.FromString(metadata)
    return Mark(kind, status, seconds(stamp.created), metadata if stamp.usage else b"")


def join_calls(generations: Sequence[Generation], marks: Mapping[int, Mark], steps: Mapping[int, Step]) -> list[Call]:
    """Every paid request, in order. A reply is in both tables; summaries and titles are only in their steps."""
    calls: list[Call] = []
    unmatched = dict(marks)
    index, at = 0, next((mark.at for mark in marks.values()), 0.0)
    for number, generation in enumerate(generations):
        for own in generation.steps:
            if (mark := marks.get(own)) and mark.kind == _REPLY:
                index, at, serial = own, mark.at, own
                if generation.usage or generation.failed_attempts:
                    unmatched.pop(own, None)
                break
        else:  # no reply came, so it takes the place and time of the one before
            serial = -number - 1
        if usage := generation.usage:
            used = window_used(generation, first=not number)
            key = _serial(generation.response_id, serial, 0)
            calls.append(Call(at, key, index, "reply", generation.model, usage, used, generation.limit))
        if generation.failed_attempts:
            calls += _retries(at, serial, index, generation.model, generation.failed_attempts)

    if alone := [index for index, mark in unmatched.items() if mark.metadata and mark.status not in IN_FLIGHT]:
        calls += _step_calls(alone, generations, marks, steps, calls)
        calls.sort(key=lambda call: call.step)
    if _input_includes_cache(generations):
        return [replace(call, usage=replace(call.usage, input=_uncached(call.usage))) for call in calls]
    return calls


def is_blank(generation: Generation, marks: Mapping[int, Mark]) -> bool:
    """It gave a whole reply, or says nothing at all, and yet has no prompt tokens."""
    if generation.error or (generation.usage.prompt if generation.usage else generation.failed_attempts):
        return False
    own = (mark for index in generation.steps if (mark := marks.get(index)))
    return not (generation.steps or generation.model) or any(m.kind == _REPLY and m.status == Status.DONE for m in own)


def _serial(response_id: bytes, step: int, attempt: int) -> int:
    """With an API key there is no response id; the call's time, to the microsecond, then tells calls apart."""
    return crc32(response_id, (step * _ATTEMPTS + attempt) & 0xFFFFFFFF)


def _retries(at: float, serial: int, step: int, model: str, attempts: Sequence[Usage]) -> list[Call]:
    return [Call(at, _serial(b"", serial, n), step, "retry", model, usage) for n, usage in enumerate(attempts, 1)]


def _step_calls(
    indexes: list[int],
    generations: Sequence[Generation],
    marks: Mapping[int, Mark],
    steps: Mapping[int, Step],
    known: list[Call],
) -> list[Call]:
    calls: list[Call] = []
    for index, call_before in _with_call_before(indexes, known):
        mark, step = marks[index], steps.get(index)
        metadata = pb.Metadata.FromString(mark.metadata)
        usage, failed = split_attempts(metadata.usage, metadata.attempts)
        kind: CallKind = "reply" if mark.kind == _REPLY else "tool"
        if isinstance(step, Checkpoint):
            kind = "title" if step.title_only else "summary"
        elif kind == "tool" and any(
            index in owner.steps and usage in (owner.usage, *owner.failed_attempts) for owner in generations
        ):
            continue
        # Steps name their model only by a number. Replies and summaries use the conversation's model.
        model = call_before.model if call_before and kind in ("reply", "summary") else ""
        if usage:
            calls.append(Call(mark.at, _serial(metadata.usage.response_id, index, 0), index, kind, model, usage))
        calls += _retries(mark.at, index, index, model, failed)
    return calls


def _with_call_before(indexes: list[int], calls: list[Call]) -> Iterator[tuple[int, Call | None]]:
    position = 0
    for index in sorted(indexes):
        while position + 1 < len(calls) and calls[position + 1].step < index:
            position += 1
        yield index, calls[position] if calls else None


def _input_includes_cache(generations: Sequence[Generation]) -> bool:
    """With an API key, older engines count cache reads in the input too, and no field says so.

    Then no input is below its cache read, and the two together overshoot agy's own estimate of the prompt.
    """
    prompts = estimates = 0
    for generation in generations:
        usage = generation.usage
        if generation.response_id or (usage and usage.input < usage.cache_read):
            return False
        if usage and usage.cache_read and generation is not generations[0]:
            prompts += usage.prompt
            estimates += generation.used
    return prompts > estimates * _PROMPT_OVER_ESTIMATE > 0


def _uncached(usage: Usage) -> int:
    return max(0, usage.input - usage.cache_read)
