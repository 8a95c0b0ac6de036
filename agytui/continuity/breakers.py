"""Finds where a turn stopped making progress."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from agytui.conversations.model import Prompt, Step, Tool

REPEATS = 3
# What differs between two runs of the same failure: ids and addresses, times, durations and line numbers.
_NOISE = re.compile(
    r"\b0x[0-9a-f]+|\b(?=\d*[a-f])[0-9a-f]{8,}(?:-[0-9a-f]{4,})*\b|\d{4}-\d\d-\d\d|\b\d\d?:\d\d:\d\d(?:\.\d+)?"
    r"|(?<![\d.])\d+(?:\.\d+)? ?(?:ms|s|sec|seconds)\b|(?<=line )\d+|(?<=\w):\d+"
)


class Finding(Struct, frozen=True):
    rule: str
    step: int
    evidence: str


def repeated_failures(steps: Iterable[Step]) -> dict[int, int]:
    """For each failed command, how many times running it has failed in that same way in its turn."""
    counts: dict[int, int] = {}
    streaks: dict[str, tuple[str, int]] = {}
    for step in steps:
        if isinstance(step, Prompt):
            streaks.clear()
        elif isinstance(step, Tool) and step.action == "run" and not step.in_flight:
            last, count = streaks.pop(step.target, ("", 0))
            if step.exit_code:
                failure = f"{step.exit_code} {_fingerprint(step.output)}"
                counts[step.index] = count + 1 if failure == last else 1
                streaks[step.target] = failure, counts[step.index]
    return counts


@lru_cache(maxsize=1024)
def _fingerprint(output: str) -> int:
    return hash(_NOISE.sub("#", output))


def findings(steps: tuple[Step, ...]) -> list[Finding]:
    counts = repeated_failures(steps)
    return [
        Finding("repeated-failure", step.index, f"{step.target} failed in the same way {REPEATS} times")
        for step in steps
        if isinstance(step, Tool) and counts.get(step.index) == REPEATS
    ]
