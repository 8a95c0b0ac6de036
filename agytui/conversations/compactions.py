"""Finds where the history shrank."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from agytui.conversations.calls import Mark
from agytui.conversations.generations import Generation, window_used
from agytui.conversations.model import Call, Checkpoint, Compaction, Step

CHARS_PER_TOKEN = 4


def find_compactions(
    generations: Sequence[Generation], marks: Mapping[int, Mark], steps: Iterable[Step], calls: Iterable[Call]
) -> list[Compaction]:
    """A summary counts from the call whose window starts at it: some are written and never used."""
    summaries = {step.index: step for step in steps if isinstance(step, Checkpoint) and step.usable}
    found = []
    for before, after in pairwise(generation for generation in generations if generation.used):
        moved = after.first_step > before.first_step
        if not (moved or (after.truncated and after.used < before.used)):
            continue
        was = window_used(before, first=before is generations[0])
        previous = max(before.steps, default=0)
        step = min(after.steps, default=previous + 1)
        just_written = max((index for index in summaries if previous < index < step), default=-1)
        applied = after.first_step if moved and after.first_step in summaries else just_written
        if summary := summaries.pop(applied, None):
            found.append(summarised(summary, was, after.used, calls))
        else:
            mark = marks.get(step) or marks.get(min(before.steps, default=0))
            found.append(Compaction(step, mark.at if mark else 0, was, after.used, silent=True))
    return found


def summarised(summary: Checkpoint, before: int, after: int, calls: Iterable[Call]) -> Compaction:
    index = summary.index
    reported = sum(call.usage.total for call in calls if call.step == index)
    return Compaction(
        index,
        summary.at,
        before,
        after,
        seconds=max(0, summary.ended - summary.at) if summary.ended else None,
        tokens=reported or before + len(summary.summary) // CHARS_PER_TOKEN,
        tokens_estimated=not reported,
    )
