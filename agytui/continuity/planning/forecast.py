"""How many tokens a turn may take: past turns are replayed on the present context."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from agytui.continuity.classifier.task_cues import Task
from agytui.conversations.model import Usage

OPENING_TOKENS = 15_000
"""What agy's own instructions and tools take in a new conversation, until the ledger shows."""
_AFTER_COMPACTION = 20_000

# Quantiles of every other conversation in kv-cache-tester's traces; growth and output are for one call.
_OPENING_CALLS = (1, 3, 4, 5, 6, 8, 9, 12, 14, 16, 19, 21, 23, 26, 33, 38, 43, 57, 65, 94)
_LATER_CALLS = (1, 1, 1, 1, 1, 2, 2, 2, 3, 4, 5, 6, 7, 9, 11, 14, 19, 25, 33, 62)
_GROWTH = {True: (900, 1700, 3600), False: (500, 1100, 3500)}
_OUTPUT = {True: (240, 400, 790), False: (130, 310, 740)}
_LONE_OUTPUT = (30, 120, 530)
_START = {True: 28_000, False: 104_000}
_CROWDING = 0.35
"""A turn makes fewer calls on a larger context, by this power of its size."""
_MISSED = 0.03

_PRIOR_TURNS = 40
"""The prior counts as much as this many of the person's own turns."""
_SAME_CONVERSATION, _SAME_TASK, _OTHER_POSITION = 8, 3, 0.1
_LENGTH: dict[Task | None, float] = {"edit": 0.4, "file": 0.9, "architecture": 1.8, "debug": 1.4, None: 1}
"""Assumed: the traces have no prompts. A turn of the same class needs no such factor, and counts for more."""


class PastTurn(NamedTuple):
    calls: float
    growth: float
    """How far the context grew."""
    output: float
    opening: bool
    """It was the first of its conversation."""
    start: int
    """The size of its first request."""
    prompt: int = 0
    """All the prompt tokens of its calls."""
    missed: int = 0
    """Those that were paid in full although they had been sent before."""
    conversation: str = ""
    task: Task | None = None


class Setting(NamedTuple):
    """What is known of a turn before it is sent."""

    opening: bool
    context: int = 0
    """0 if it is not known yet, as in a new conversation."""
    added: int = 0
    """The prompt's own tokens."""
    files: int = 0
    """Those of the files that it names."""
    limit: int = 0
    conversation: str = ""
    task: Task | None = None


class Forecast(NamedTuple):
    """The 10th, 50th and 90th percentile, with the context in the cache."""

    low: Usage
    typical: Usage
    high: Usage
    carried: int
    """The tokens that a cold cache makes the first call pay in full."""
    turns: int
    """How many of the person's turns it rests on."""

    def cold(self, usage: Usage) -> Usage:
        moved = min(self.carried, usage.cache_read)
        return Usage(usage.input + moved, usage.cache_read - moved, usage.output)


def _prior(opening: bool) -> list[PastTurn]:
    return [
        PastTurn(calls, (calls - 1) * growth, calls * output if calls > 1 else lone, opening, _START[opening])
        for calls in (_OPENING_CALLS if opening else _LATER_CALLS)
        for growth, output, lone in zip(_GROWTH[opening], _OUTPUT[opening], _LONE_OUTPUT, strict=True)
    ]


_PRIORS = {opening: _prior(opening) for opening in (True, False)}


def forecast(setting: Setting, history: Sequence[PastTurn]) -> Forecast:
    starts = sorted(turn.start for turn in history if turn.opening)
    carried = setting.context or (starts[len(starts) // 4] if starts else OPENING_TOKENS)
    missed = (sum(turn.missed for turn in history) + _MISSED * 1e6) / (sum(turn.prompt for turn in history) + 1e6)
    prior = _PRIORS[setting.opening]
    weighted = [(turn, _PRIOR_TURNS / len(prior)) for turn in prior] + [(t, _likeness(t, setting)) for t in history]
    replays = sorted((_replay(turn, setting, carried), weight) for turn, weight in weighted)
    reached = list(accumulate(weight for _, weight in replays))

    def at(share: float) -> Usage:
        total, fresh, output = next(
            r for (r, _), so_far in zip(replays, reached, strict=True) if so_far >= share * reached[-1]
        )
        fresh += missed * max(0, total - output - fresh - carried)
        return Usage(round(fresh), round(total - output - fresh), round(output))

    return Forecast(at(0.1), at(0.5), at(0.9), carried, len(history))


def _likeness(turn: PastTurn, setting: Setting) -> float:
    """A conversation's first turn runs much longer than those after it."""
    if turn.opening != setting.opening:
        return _OTHER_POSITION
    same_conversation = setting.conversation and turn.conversation == setting.conversation
    return (_SAME_CONVERSATION if same_conversation else 1) * (
        _SAME_TASK if turn.task and turn.task == setting.task else 1
    )


def _replay(turn: PastTurn, setting: Setting, carried: int) -> tuple[float, float, float]:
    """All the tokens, the new input and the output, if this turn went as that one did."""
    start, files = carried + setting.added, setting.files
    length = _LENGTH[setting.task] / _LENGTH[turn.task] * (turn.start / start) ** _CROWDING
    calls = max(1 + (turn.calls - 1) * length, 2 if setting.files else 1)
    growth = turn.growth * (calls - 1) / (turn.calls - 1) if turn.calls > 1 else 0
    output = turn.output * calls / turn.calls
    fresh = setting.added + files + growth
    mean = start + files * (calls - 1) / calls + growth / 2
    room = setting.limit - start - files
    if setting.limit and calls > 1 and growth > room:  # a compaction reads the whole window once, and shrinks it
        before = max(0, room) / max(1, growth)
        after = min(setting.limit, _AFTER_COMPACTION + growth * (1 - before))
        mean = before * (start + files + setting.limit) / 2 + (1 - before) * (_AFTER_COMPACTION + after) / 2
        fresh += _AFTER_COMPACTION
        mean += max(setting.limit, start) / calls
    return max(calls * mean, fresh) + output, fresh, output
