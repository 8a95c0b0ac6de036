"""Finds where a turn stopped making progress or overspent. The dashboard, the hook and the reports share it."""

from collections import Counter
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from agytui import formats
from agytui.config.schema import Breakers
from agytui.continuity.conduct import changes_files
from agytui.continuity.loops import Cycles, Failures, Loop, Seen
from agytui.conversations.model import Conversation, Prompt, Reply, Step, Tool
from agytui.text import one_line

Rule = Literal["repeated-failure", "cycle", "thinking", "turn-budget", "conversation-budget"]
LOOPS: tuple[Rule, ...] = ("repeated-failure", "cycle")
_DEFAULTS = Breakers()
_EXTENSION = 4
"""Going on past the conversation's budget allows a quarter of it again."""


class Finding(Struct, frozen=True):
    """A trip."""

    rule: Rule
    step: int
    evidence: str
    at: float
    first_step: int
    last_step: int
    """Beyond `step` if nothing stopped the loop."""
    tokens: int
    """Spent after `first_step`, up to `last_step`, cache reads included."""
    repeats: int = 0
    """A loop's rounds up to `last_step`."""


class Watch(Struct):
    """Takes a conversation's steps one by one. It holds no text, and the hook stores it between its runs."""

    spent: int = 0
    allowed: int = 0
    """What the conversation may spend, once its budget has been passed."""
    turn: Seen = field(default_factory=lambda: Seen(-1, 0, 0))
    turn_overspent: bool = False
    edits: int = 0
    progress: Seen = field(default_factory=lambda: Seen(-1, 0, 0))
    thinking: int = 0
    """Since the last progress, which is a prompt or an edit."""
    failures: Failures = field(default_factory=Failures)
    cycles: Cycles = field(default_factory=Cycles)
    failure_loop_at: int = -1
    same: int = 0
    """How many times the step just taken has failed in that way, if more than once."""

    def take(self, step: Step, tokens: int, limits: Breakers) -> Finding | None:
        """`tokens` is what the step cost. A loop that goes on is given again, with the same `step`."""
        self.spent += tokens
        self.same = 0
        if isinstance(step, Tool):
            return None if step.in_flight else self._tool(step, limits)
        if isinstance(step, Reply):
            self.thinking += step.thinking_tokens
            # An answer ends its turn, so there is nothing left to stop.
            return self._overspent(step, limits) if step.calls_tools else None
        if isinstance(step, Prompt) and not step.in_flight:
            self.turn = self.progress = Seen(step.index, self.spent, self.edits)
            self.turn_overspent, self.thinking, self.failures, self.cycles = False, 0, Failures(), Cycles()
        return None

    def _tool(self, tool: Tool, limits: Breakers) -> Finding | None:
        edited = changes_files(tool)
        self.edits += edited
        seen = Seen(tool.index, self.spent, self.edits)
        if edited:
            self.progress, self.thinking = seen, 0
        streak, cycle = self.failures.take(tool, seen), self.cycles.take(tool, seen, limits.repeats)
        self.same = streak.rounds if streak else 0
        if streak and streak.rounds >= limits.repeats:
            self.failure_loop_at = tool.index
            said = f"{_named(tool)} failed in the same way {streak.rounds} times"
            return _loop("repeated-failure", said, streak, tool)
        if cycle and cycle.first.step > self.failure_loop_at:
            what = _named(tool) if cycle.length == 1 else f"a cycle of {cycle.length} calls"
            return _loop("cycle", f"{what} came {cycle.rounds} times with the same result", cycle, tool)
        return None

    def _overspent(self, reply: Reply, limits: Breakers) -> Finding | None:
        if limits.conversation_budget and self.spent >= max(limits.conversation_budget, self.allowed):
            self.allowed = self.spent + limits.conversation_budget // _EXTENSION
            said = f"the conversation passed its budget of {formats.tokens(limits.conversation_budget)} tokens"
            return self._since(Seen(0, 0, 0), "conversation-budget", said, reply)
        if 0 < limits.turn_budget <= self.spent - self.turn.spent and not self.turn_overspent:
            self.turn_overspent = True
            said = f"the turn passed its budget of {formats.tokens(limits.turn_budget)} tokens"
            return self._since(self.turn, "turn-budget", said, reply)
        if 0 < limits.thinking_ceiling <= self.thinking:
            said = f"{formats.tokens(self.thinking)} tokens of thinking changed no file"
            start, self.progress, self.thinking = self.progress, Seen(reply.index, self.spent, self.edits), 0
            return self._since(start, "thinking", said, reply)
        return None

    def _since(self, start: Seen, rule: Rule, evidence: str, step: Step) -> Finding:
        return Finding(rule, step.index, evidence, step.at, max(0, start.step), step.index, self.spent - start.spent)


def _loop(rule: Rule, evidence: str, loop: Loop, tool: Tool) -> Finding:
    if loop.tripped_at is None:
        loop.tripped_at = tool.index
    tokens = loop.last.spent - loop.first.spent
    return Finding(rule, loop.tripped_at, evidence, tool.at, loop.first.step, tool.index, tokens, loop.rounds)


def _named(tool: Tool) -> str:
    return one_line(tool.target if tool.action == "run" else f"{tool.name} {tool.target}", 80)


def findings(conversation: Conversation, limits: Breakers = _DEFAULTS) -> list[Finding]:
    """Every trip, in order. A loop is listed once, however long it went on."""
    return review(conversation, limits)[0]


def review(conversation: Conversation, limits: Breakers) -> tuple[list[Finding], dict[int, int]]:
    """The trips, and by step, how many times a check has failed in that same way."""
    costs = Counter[int]()
    for call in conversation.calls:
        costs[call.step] += call.usage.total
    watch = Watch()
    trips: dict[int, tuple[Finding, Finding]] = {}
    repeats: dict[int, int] = {}
    for step in conversation.steps:
        if found := watch.take(step, costs.get(step.index, 0), limits):
            trips[found.step] = trips[found.step][0] if found.step in trips else found, found
        if watch.same:
            repeats[step.index] = watch.same
    return [_whole(*ends) for ends in trips.values()], repeats


def _whole(first: Finding, last: Finding) -> Finding:
    more = last.repeats - first.repeats
    return replace(last, at=first.at, evidence=f"{first.evidence}, then {more} more" if more else first.evidence)
