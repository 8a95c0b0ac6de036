"""What the stored conversation itself tells: requests, checks, where it stopped, and what the agent said."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from agytui.continuity.conduct import changes_files
from agytui.conversations.activity import current_turn
from agytui.conversations.model import Checkpoint, Conversation, Failure, Prompt, Reply, Status, Tool
from agytui.text import one_line

HEADING = "# Handoff"
DISK_HEADING = "## Checked against the disk"

_CHECK = re.compile(
    r"test|spec\b|lint|check|build|compile|verify|validate|bench"
    r"|\b(?:make|cmake|ctest|cargo|go|npm|npx|pnpm|yarn|bun|deno|node|tsc|jest|mocha|mvn|gradlew?|dotnet|swift|gcc|clang"
    r"|python[\d.]*|uv|tox|nox|mypy|pyright|ruff|flake8|rake|php|phpunit|bazel|just|ci)\b",
    re.IGNORECASE,
)
_LOOKUP = re.compile(r"(?:cd [^;&]*+&& *)?(?:grep|rg|find|ls|cat|head|tail|which|diff|test|sed|git|\[) [^;&]*+\Z")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
_DECISION = re.compile(
    r"\b(?:decid\w+|decision|chose|chosen|opt(?:ed|ing) (?:for|to)|going with|went with|settled on|instead of|ruled out"
    r"|rather than|switch(?:ed|ing) to|root cause|trade-?off|on purpose|deliberately|must not"
    r"|(?:I|we)(?:'ll| will) (?:use|keep|leave|not))\b|决定|选择了|改用|改为|采用|而不是|根本原因|放弃",
    re.IGNORECASE,
)
_OLD_DEFINITIONS = re.compile(r"^  (`{3,})\n.*?^  \1\n", re.MULTILINE | re.DOTALL)


class Request(Struct, frozen=True):
    step: int
    text: str
    times: int


class Check(Struct, frozen=True):
    """The newest failure of a command, and what followed it."""

    run: Tool
    passed_at: int | None
    edits_since: int


def requests(conversation: Conversation) -> list[Request]:
    """In order. One that was sent again stands at its last place."""
    prompts = [step for step in conversation.steps if isinstance(step, Prompt) and step.text.strip()]
    times, last = Counter(step.text for step in prompts), {step.text: step.index for step in prompts}
    kept = (step for step in prompts if last[step.text] == step.index)
    return [Request(step.index, _without_old_definitions(step.text), times[step.text]) for step in kept]


def _without_old_definitions(text: str) -> str:
    """An earlier brief carries its requests and its files' names on. Its code may be out of date."""
    before, heading, rest = text.rpartition(DISK_HEADING)
    return before + heading + _OLD_DEFINITIONS.sub("", rest) if heading and HEADING in before else text


def commands(conversation: Conversation) -> list[Tool]:
    """The newest finished run of each check, newest first."""
    runs = {tool.target: tool for tool in _checks(conversation)}
    return sorted(runs.values(), key=lambda tool: -tool.index)


def last_failing_check(conversation: Conversation) -> Check | None:
    """One that has not passed since comes before one that has."""
    newest = {tool.target: tool for tool in commands(conversation)}
    failures = [tool for tool in _checks(conversation) if tool.failed]
    if not failures:
        return None
    run = max(failures, key=lambda tool: (newest[tool.target].failed, tool.index))
    later = (step for step in conversation.steps if step.index > run.index and isinstance(step, Tool))
    last = newest[run.target]
    return Check(run, None if last.failed else last.index, sum(map(changes_files, later)))


def _checks(conversation: Conversation) -> Iterator[Tool]:
    """A search that finds nothing also exits with 1, and is no check."""
    for step in conversation.steps:
        if (
            isinstance(step, Tool)
            and step.action == "run"
            and (step.exit_code is not None or step.error == "Timed out.")
        ):
            line = step.target[:1000]
            if not _LOOKUP.match(line) and (_CHECK.search(line) or line.startswith(("./", "sh ", "bash "))):
                yield step


def ending(conversation: Conversation) -> str:
    turn = current_turn(conversation.steps)
    told = [step for step in turn if isinstance(step, Prompt | Reply | Tool | Failure)]
    if not told or isinstance(last := told[-1], Prompt):
        return "The last request got no answer."
    if isinstance(last, Reply) and last.status == Status.DONE and not last.calls_tools:
        return "The agent ended its last turn with an answer."
    cause = f" The model call failed: {last.message}" if isinstance(last, Failure) else ""
    return f"The last turn was not finished.{cause}"


def last_calls(conversation: Conversation, count: int) -> list[Tool]:
    return [step for step in current_turn(conversation.steps) if isinstance(step, Tool)][-count:]


def answers(conversation: Conversation) -> list[Reply]:
    """The last words of each turn, newest first."""
    found: list[Reply] = []
    wanted = True
    for step in reversed(conversation.steps):
        if isinstance(step, Prompt):
            wanted = True
        elif wanted and isinstance(step, Reply) and step.text.strip():
            found.append(step)
            wanted = False
    return found


def summaries(conversation: Conversation) -> list[Checkpoint]:
    """Newest first, each text once."""
    found = {step.summary: step for step in conversation.steps if isinstance(step, Checkpoint) and step.usable}
    return sorted((step for step in found.values() if step.summary), key=lambda step: -step.index)


def decisions(conversation: Conversation) -> Iterator[tuple[int, str]]:
    """Sentences whose wording marks a choice or a finding, with their steps, newest first."""
    seen = set()
    for step in reversed(conversation.steps):
        text = step.text if isinstance(step, Reply) else step.summary if isinstance(step, Checkpoint) else ""
        for sentence in _SENTENCE_END.split(text) if _DECISION.search(text) else ():
            if _DECISION.search(sentence) and (line := one_line(sentence.lstrip("-*# "), 2000)) not in seen:
                seen.add(line)
                yield step.index, line
