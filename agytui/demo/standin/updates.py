"""What the engine has written since the last look. Its file has the step numbers that agy reports; the SDK has not."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from agytui.conversations import database
from agytui.conversations import schema_pb2 as pb
from agytui.conversations.model import Prompt, Reply, Step, StepType, Tool, Usage
from agytui.conversations.steps import decode_step
from agytui.demo.standin.launch import Json

_ROWS = "SELECT idx, step_type, status, step_payload FROM steps WHERE idx >= ? ORDER BY idx"
_NEWER_TOOLS = {"view_file": "read_file", "write_to_file": "write_file", "replace_file_content": "edit_file"}
_NEWER_ARGUMENTS = {
    "AbsolutePath": "Path",
    "TargetFile": "Path",
    "CodeContent": "Content",
    "TargetContent": "Target",
    "ReplacementContent": "Replacement",
    **{name: name for name in ("Overwrite", "CommandLine", "WaitMsBeforeAsync", "questions")},
}


@dataclass(frozen=True)
class Update:
    step: Step
    text: str = ""
    """Only what is new, and as the model wrote it: a client has to clean it."""
    thought: str = ""
    arguments: Json = field(default_factory=dict)
    usage: Usage = field(default_factory=Usage)

    @property
    def seconds(self) -> float:
        return max(0.0, (self.step.ended or self.step.at) - self.step.at)

    def call(self, release: tuple[int, ...]) -> tuple[str, Json]:
        """A tool's name and arguments. The engine has the older names, which agy dropped in 1.5.5."""
        assert isinstance(self.step, Tool)
        if release < (1, 5, 5):
            return self.step.name, self.arguments
        renamed = {new: self.arguments[old] for old, new in _NEWER_ARGUMENTS.items() if old in self.arguments}
        return _NEWER_TOOLS.get(self.step.name, self.step.name), renamed


class Follower:
    """Tells of a step when it appears, when its text grows and when it ends. Nothing follows a step in flight."""

    def __init__(self, path: Path) -> None:
        self._path = str(path)
        self._next = 0
        self._told: tuple[int, int] | None = None

    @property
    def finished(self) -> int:
        return self._next

    def news(self, *, settled: bool = False) -> Iterator[Update]:
        """With `settled`, no turn is running, so a step that is still in flight will stay so."""
        for index, kind, status, payload in database.read(
            self._path, lambda db: db.execute(_ROWS, (self._next,)).fetchall()
        ):
            raw, step = pb.Step.FromString(payload), decode_step(index, kind, status, payload)
            text, thought = (part.decode(errors="replace") for part in (raw.planner.text, raw.planner.thinking))
            if isinstance(step, Prompt):
                text = step.text
            spent = raw.metadata.usage
            usage = Usage(spent.input, spent.cache_read, spent.output, spent.thinking)
            halted = isinstance(step, Reply) and not (text or thought or usage.total)
            told, size = self._told or (0, 0), (len(text), len(thought))
            if not halted and kind not in (StepType.EPHEMERAL, StepType.HISTORY):
                arguments = json.loads(raw.metadata.tool_call.arguments or "{}")
                if size != self._told or not step.in_flight:
                    yield Update(step, text[told[0] :], thought[told[1] :], arguments, usage)
            if step.in_flight and not settled:
                self._told = size
                return
            self._next, self._told = index + 1, None
