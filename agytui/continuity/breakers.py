"""Finds where a turn stopped making progress."""

from collections.abc import Iterable

from msgspec import Struct

from agytui.conversations.model import Prompt, Step, Tool

REPEATS = 3


class Finding(Struct, frozen=True):
    rule: str
    step: int
    evidence: str


def repeated_failures(steps: Iterable[Step]) -> dict[int, int]:
    """For each failed command, how many times running it has failed in that same way in its turn."""
    counts: dict[int, int] = {}
    streaks: dict[str, tuple[int | None, int]] = {}
    for step in steps:
        if isinstance(step, Prompt):
            streaks.clear()
        elif isinstance(step, Tool) and step.action == "run" and not step.in_flight:
            last, count = streaks.pop(step.target, (None, 0))
            if step.exit_code:
                counts[step.index] = count + 1 if step.failure_mark == last else 1
                streaks[step.target] = step.failure_mark, counts[step.index]
    return counts


def findings(steps: tuple[Step, ...]) -> list[Finding]:
    counts = repeated_failures(steps)
    return [
        Finding("repeated-failure", step.index, f"{step.target} failed in the same way {REPEATS} times")
        for step in steps
        if isinstance(step, Tool) and counts.get(step.index) == REPEATS
    ]
