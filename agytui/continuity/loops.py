"""The two kinds of loop. Each takes a turn's finished tool calls in order, and holds numbers only."""

from msgspec import Struct

from agytui.continuity.conduct import waits
from agytui.conversations.marks import checksum
from agytui.conversations.model import Tool

LONGEST_CYCLE = 8
_GRACE_FOR_ONE_CALL = 2
"""One call that succeeds again and again may be scrolling or stepping through something."""


class Seen(Struct, array_like=True, gc=False):
    """Where a call stands: its step, and the tokens spent and the edits made before it."""

    step: int
    spent: int
    edits: int


class Loop(Struct, array_like=True, gc=False):
    first: Seen
    last: Seen
    rounds: int = 1
    length: int = 1
    tripped_at: int | None = None


class Failures(Struct):
    """The same failure again after an edit. A run with no edit before it is a look, not another attempt."""

    latest: dict[int, int] = {}
    """For each command that is failing, its failure's mark."""
    streaks: dict[int, Loop] = {}

    def take(self, tool: Tool, seen: Seen) -> Loop | None:
        mark = tool.failure_mark
        if not (mark or (self.latest and tool.action == "run" and not tool.error)):
            return None
        check = checksum(" ".join(tool.target.split()))
        if (before := self.latest.pop(check, 0)) != mark:
            self.streaks.pop(before, None)
        if not mark:
            return None
        self.latest[check] = mark
        streak = self.streaks.setdefault(mark, Loop(seen, seen))
        if seen.edits == streak.last.edits:
            return None
        streak.last, streak.rounds = seen, streak.rounds + 1
        return streak


class Cycles(Struct):
    """The same calls in the same order with the same results."""

    marks: list[int] = []
    seen: list[Seen] = []
    waited_at: int = -1
    current: Loop | None = None
    calls: int = 0
    """How many the current one has taken."""

    def take(self, tool: Tool, seen: Seen, repeats: int) -> Loop | None:
        marks, mark = self.marks, tool.repeat_mark or -1 - tool.index
        again = mark in marks
        marks.append(mark)
        self.seen.append(seen)
        del marks[: -LONGEST_CYCLE * repeats], self.seen[: -LONGEST_CYCLE * repeats]
        if (loop := self.current) and marks[-1 - loop.length] == mark:
            self.calls += 1
            loop.last, loop.rounds = seen, self.calls // loop.length
            return loop
        self.current = None
        if not again:
            return None
        if waits(tool):
            self.waited_at = tool.index
        for length in range(1, LONGEST_CYCLE + 1):
            one_success = length == 1 and not (tool.failed or tool.failure_mark)
            rounds = repeats + _GRACE_FOR_ONE_CALL if one_success else repeats
            calls = length * rounds
            if calls <= len(marks) and marks[length - calls :] == marks[-calls:-length]:
                first = self.seen[-calls]
                if self.waited_at < first.step or seen.edits > first.edits:
                    self.current, self.calls = Loop(first, seen, rounds, length), calls
                break
        return self.current
