"""A turn as agy streams it, in the same steps as its file has, and the two merged."""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from agytui.conversations.model import Prompt, Reply, Status, Step, Tool
from agytui.text import clean, hidden


class Stream:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.heard_at = time.monotonic()
        self._raw = ["", ""]

    def head(self, status: Status) -> Step:
        return Step(len(self.steps), status, time.time(), None)

    @property
    def tool_running(self) -> bool:
        return any(isinstance(step, Tool) and step.in_flight for step in self.steps)

    def prompt(self, text: str) -> None:
        self.end_reply()
        self.steps.append(Prompt(len(self.steps), Status.DONE, time.time(), None, clean(text)))

    def say(self, text: str = "", thinking: str = "") -> None:
        last = self.steps[-1] if self.steps else None
        if not (isinstance(last, Reply) and last.in_flight):
            last, self._raw = Reply(len(self.steps), Status.GENERATING, time.time(), None, ""), ["", ""]
            self.steps.append(last)
        self._raw[0] += text
        self._raw[1] += thinking
        self.steps[-1] = replace(
            last, text=_grown(last.text, self._raw[0], text), thinking=_grown(last.thinking, self._raw[1], thinking)
        )

    def end_reply(self) -> None:
        if self.steps and isinstance(self.steps[-1], Reply):
            self.steps[-1] = replace(self.steps[-1], status=Status.DONE)

    def tool(self, tool: Tool) -> None:
        """Add a call, or replace the one with its id."""
        for position, step in enumerate(self.steps):
            if isinstance(step, Tool) and step.call_id == tool.call_id:
                self.steps[position] = replace(tool, index=step.index, at=step.at)
                return
        self.end_reply()
        self.steps.append(tool)


def _grown(cleaned: str, raw: str, piece: str) -> str:
    """`raw` ends in the new piece. A secret or a line end can be split between two, and then all is cleaned again."""
    if not piece:
        return cleaned
    end = raw[-len(piece) - 2 * max(map(len, hidden()), default=1) :]
    return cleaned + piece if clean(end) == end else clean(raw)


def merge(stored: tuple[Step, ...], start: int, streamed: Sequence[Step]) -> tuple[Step, ...]:
    """The stored steps, then whatever the stream is ahead by. The streamed turn begins at position `start`.

    The two share no step numbers, so tool calls are the landmarks: only what follows the last stored one can be ahead.
    """
    turn = stored[start:]
    stored_tools = [position for position, step in enumerate(turn) if isinstance(step, Tool)]
    tools = [position for position, step in enumerate(streamed) if isinstance(step, Tool)]
    prompts = [step for step in streamed if isinstance(step, Prompt)]
    unstored = prompts[sum(isinstance(step, Prompt) for step in turn) :]
    ahead: Sequence[Step] = streamed
    if stored_tools:
        last = turn[stored_tools[-1]]
        same = (p for p in tools if isinstance(last, Tool) and getattr(streamed[p], "call_id", None) == last.call_id)
        landmark = next(same, tools[len(stored_tools) - 1] if len(tools) >= len(stored_tools) else len(streamed))
        turn, ahead = turn[stored_tools[-1] + 1 :], streamed[landmark + 1 :]

    merged = list(stored)
    known = "".join(step.text for step in turn if isinstance(step, Reply))
    growing = stored[-1] if turn and isinstance(stored[-1], Reply) and stored[-1].in_flight else None
    thought = any(isinstance(step, Reply) for step in turn)
    for step in [*(prompt for prompt in unstored if prompt not in ahead), *ahead]:
        if isinstance(step, Reply):
            new, known = step.text[len(known) :], known[len(step.text) :]
            if growing and (new or not growing.text):
                thinking = max(growing.thinking, step.thinking, key=len)
                merged[len(stored) - 1], growing = replace(growing, text=growing.text + new, thinking=thinking), None
                continue
            if not new.strip() and (thought or step.text):
                continue
            step = replace(step, text=new)
        elif isinstance(step, Tool):
            known, growing, thought = "", None, False
        elif step not in unstored:
            continue
        merged.append(replace(step, index=merged[-1].index + 1 if merged else 0))
    return tuple(merged)
