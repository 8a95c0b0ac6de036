"""Lays the brief out, and divides its tokens among the parts."""

import os
import time
from collections.abc import Callable
from itertools import islice

from agytui import formats
from agytui.continuity.changes import state_of
from agytui.continuity.checkpoints.exclusions import has_secret_name
from agytui.continuity.env_values import without
from agytui.continuity.handoff import record
from agytui.continuity.handoff.files import ChangedFiles, files_read
from agytui.continuity.handoff.sizing import GAP, cut, estimate, fitting, shares
from agytui.continuity.handoff.survey import survey
from agytui.conversations.model import Conversation, Tool
from agytui.errors import Problem
from agytui.markup import code, fenced
from agytui.masking import mask
from agytui.text import MASK, clean, one_line

LIMIT = 8000
_BESIDE_REQUESTS = 2200
"""What long requests must leave for the definitions, the failing check and the rest."""
_SHORTEST_REQUEST, _SHORTEST_QUOTE = 40, 100
_MOST_CHARACTERS = 100_000
_Part = Callable[[int], str]
"""Text within a number of tokens."""


def brief(conversation: Conversation) -> str:
    """Markdown of at most `LIMIT` tokens, unless the names of the edited files alone take more."""
    if not record.requests(conversation):
        raise Problem("This conversation has no request to hand off.")
    return _Writer(conversation).write()


class _Writer:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._found = survey(conversation)
        self._files = ChangedFiles(self._found, self._without_known_secrets)
        self._requests = [(each, self._safe(each.text)) for each in record.requests(conversation)]

    def write(self) -> str:
        parts: list[tuple[_Part, int]] = [
            (self._files.text, 4000),
            (self._failing_check, 700),
            (self._lost_edits, 600),
            (self._decisions, 700),
            (self._progress, 1000),
            (self._summaries, 1200),
            (lambda room: files_read(self._found, room), 600),
        ]
        needs = [estimate(part(most)) for part, most in parts]
        needs[0] = min(self._files.need, parts[0][1])
        limit = LIMIT
        while True:
            room = limit - estimate(self._assemble("", [part(0) for part, _ in parts]))
            requests = self._asked(max(room - min(sum(needs), _BESIDE_REQUESTS), room // 2, _SHORTEST_REQUEST * 10))
            room -= estimate(requests)
            # Definitions get two shares.
            given = shares([needs[0] // 2, needs[0] // 2 + 1, *(need + 40 for need in needs[1:])], room)
            texts = [part(share) for (part, _), share in zip(parts, [given[0] + given[1], *given[2:]], strict=True)]
            text = self._assemble(requests, texts)
            if (excess := estimate(text) - LIMIT) <= 0 or room <= 0:
                return text
            limit -= excess + 50

    def _assemble(self, requests: str, parts: list[str]) -> str:
        files, check, lost, decisions, progress, summaries, read = parts
        conversation, claims = self._conversation, [part for part in (decisions, progress, summaries) if part]
        where = f" in {code(conversation.workspace)}" if conversation.workspace else ""
        blocks = (
            f"{record.HEADING}: {self._title()}",
            f"You are taking over work{where} from conversation {conversation.id}, whose record this brief was built "
            "from. Go on with the last request, and do not redo what is done. Read a file before you edit it. "
            f"{MASK} stands for a secret.",
            "## The person's requests, word for word",
            requests,
            f"{record.DISK_HEADING} on {time.strftime('%Y-%m-%d at %H:%M')}",
            files,
            read,
            "## From the record of tool calls, not run again",
            self._ending(),
            check,
            lost,
            "## The agent's own claims, not verified" if claims else "",
            *claims,
        )
        return clean("\n\n".join(filter(None, blocks))) + "\n"

    def _title(self) -> str:
        title = self._safe(self._conversation.uncut_title) or self._requests[0][1]
        return one_line(title.removeprefix(f"{record.HEADING}: ").strip().partition("\n")[0], 70)

    def _asked(self, room: int) -> str:
        """If they cannot all be whole, the longest lose their middles; past that, the oldest but the first go."""
        requests, frame = self._requests, 18
        needs = [estimate(text) + frame for _, text in requests]
        dropped = 0
        while len(needs) > 2 and sum(min(need, _SHORTEST_REQUEST + frame) for need in needs) > room:
            del needs[1]
            dropped += 1
        requests = [requests[0], *requests[1 + dropped :]]
        blocks = []
        for (each, text), share in zip(requests, shares(needs, room), strict=True):
            again = f", sent {each.times} times" if each.times > 1 else ""
            blocks.append(f"Step {each.step}{again}:\n{fenced(cut(text, share - frame))}")
        if dropped:
            blocks.insert(1, f"{formats.plural(dropped, 'request')} left out here.")
        if dropped or sum(needs) > room:
            blocks.append(f"`agytui export {self._conversation.id}` prints the requests in full.")
        return "\n\n".join(blocks)

    def _ending(self) -> str:
        lines = [self._safe(record.ending(self._conversation))]
        for title, tools in (
            ("Its last calls", record.last_calls(self._conversation, 3)),
            ("Each check's latest result", record.commands(self._conversation)[:5]),
        ):
            lines += ["", f"{title}:", *map(self._call, tools)] if tools else []
        return "\n".join(lines)

    def _call(self, tool: Tool) -> str:
        target = cut(self._safe(formats.short_path(tool.target, self._conversation.workspace)), 40)
        failure = f": failed ({one_line(self._safe(tool.error), 60)})" if tool.error else ""
        result = ": unfinished" if tool.in_flight else "" if tool.exit_code is None else f": exit {tool.exit_code}"
        verb = tool.name if tool.action == "other" else tool.action
        return f"- step {tool.index}, {verb} {code(target)}{failure or result}"

    def _failing_check(self, room: int) -> str:
        if not (check := record.last_failing_check(self._conversation)):
            return ""
        lines = ["### Last failing check", "", self._call(check.run)]
        if check.passed_at is not None:
            return "\n".join((*lines, f"- It passed at step {check.passed_at}."))
        edits = f", and {formats.plural(check.edits_since, 'edit')} came after it" if check.edits_since else ""
        lines.append(f"- It has not passed since{edits}.")
        if room > _SHORTEST_REQUEST and (output := self._safe(check.run.output).strip()):
            lines += ["", fenced(cut(output, room - estimate("\n".join(lines)) - 10, head=0.3))]
        return "\n".join(lines)

    def _lost_edits(self, room: int) -> str:
        """The disk cannot speak for a file that is gone."""
        steps = {file.step: file for file in self._found.edited if not has_secret_name(os.fsencode(file.path))}
        edits = (step for step in reversed(self._conversation.steps) if isinstance(step, Tool) and step.index in steps)
        said = [
            (tool.index, f"{file.name}\n{tool.diff}")
            for tool in edits
            if (file := steps[tool.index]).path == tool.target and state_of(file) == "missing"
        ]
        return self._quotes("The last edit to each file that is missing now", said, room)

    def _decisions(self, room: int) -> str:
        newest = islice(record.decisions(self._conversation), room // 10)
        lines = fitting((f"- step {step}: {cut(self._safe(text), 80)}" for step, text in newest), room - 10)
        return "\n".join(("### Decisions", "", *reversed(lines))) if lines else ""

    def _progress(self, room: int) -> str:
        said = [(step.index, step.text) for step in record.answers(self._conversation)]
        return self._quotes("Progress, as reported at the end of each turn", said, room)

    def _summaries(self, room: int) -> str:
        said = [(step.index, step.summary) for step in record.summaries(self._conversation)]
        return self._quotes("Summaries written at compactions", said, room)

    def _quotes(self, title: str, said: list[tuple[int, str]], room: int) -> str:
        """`said` is newest first, and the newest gets half of the room if it needs it."""
        frame, room, texts, left = 18, room - 20, [], room - 20
        for _, text in said:
            safe = self._safe(text)
            left -= min(estimate(safe[:2000]) + frame, _SHORTEST_QUOTE)
            if left < 0:
                break
            texts.append(safe)
        if not texts:
            return ""
        needs = [estimate(text) + frame for text in texts]
        least = sum(min(need, _SHORTEST_QUOTE) for need in needs[1:])
        first = min(needs[0], room - least, max(room // 2, room - sum(needs[1:])))
        given = [first, *shares(needs[1:], room - first)]
        blocks = [
            f"Step {s}:\n{fenced(cut(text, n - frame))}" for (s, _), text, n in zip(said, texts, given, strict=False)
        ]
        return "\n\n".join((f"### {title}", *reversed(blocks)))

    def _safe(self, text: str) -> str:
        """Masked before it is cut to size, since half of a secret no longer looks like one."""
        if len(text) > _MOST_CHARACTERS:
            half = _MOST_CHARACTERS // 2
            text = f"{text[:half]} {GAP} {text[-half:]}"
        return mask(self._without_known_secrets(text))

    def _without_known_secrets(self, text: str) -> str:
        return without(self._found.secrets, text)
