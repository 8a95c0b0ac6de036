"""A conversation as frozen values. Times are seconds since the epoch, and all text is already clean."""

from enum import IntEnum
from typing import Literal

from msgspec import Struct

from agytui.text import one_line

TITLE_LENGTH = 80


class Status(IntEnum):
    UNKNOWN = 0
    PENDING = 1
    RUNNING = 2
    DONE = 3
    INVALID = 4
    CLEARED = 5
    CANCELED = 6
    ERROR = 7
    GENERATING = 8
    WAITING = 9
    QUEUED = 11
    INTERRUPTED = 12


IN_FLIGHT = frozenset({Status.PENDING, Status.RUNNING, Status.GENERATING, Status.WAITING, Status.QUEUED})


class StepType(IntEnum):
    PROMPT = 14
    REPLY = 15
    FAILURE = 17
    CHECKPOINT = 23
    EPHEMERAL = 90
    HISTORY = 98
    SYSTEM = 101


class Usage(Struct, frozen=True, gc=False):
    """Tokens. `input` leaves out cache reads, and `output` includes thinking."""

    input: int = 0
    cache_read: int = 0
    output: int = 0
    thinking: int = 0

    @property
    def prompt(self) -> int:
        return self.input + self.cache_read

    @property
    def total(self) -> int:
        return self.prompt + self.output

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input + other.input,
            self.cache_read + other.cache_read,
            self.output + other.output,
            self.thinking + other.thinking,
        )


class Step(Struct, frozen=True, gc=False):
    """A row of the conversation. The bare class stands for agy's own bookkeeping, which is not shown."""

    index: int
    status: int
    at: float
    ended: float | None

    @property
    def in_flight(self) -> bool:
        return self.status in IN_FLIGHT


class Prompt(Step, frozen=True):
    text: str


class Reply(Step, frozen=True):
    text: str
    thinking: str = ""
    thinking_tokens: int = 0
    thinking_seconds: float = 0
    calls_tools: bool = False


Action = Literal["read", "edit", "write", "run", "search", "web", "agent", "other"]


class Tool(Step, frozen=True):
    name: str
    action: Action
    target: str
    """The file, command or query."""
    details: str = ""
    """Arguments that the target does not show, such as a subagent's brief."""
    output: str = ""
    size: int = 0
    """Bytes of output before it was cut for display."""
    exit_code: int | None = None
    error: str = ""
    diff: str = ""
    """Lines that start with `+`, `-`, a space, or `⋮` where unchanged lines are left out."""
    added: int = 0
    removed: int = 0
    children: tuple[str, ...] = ()
    """Conversation ids of the subagents that it started."""
    call_id: str = ""
    failure_mark: int = 0
    """The same for two commands that failed in the same way."""
    repeat_mark: int = 0
    """The same for two calls with the same arguments and the same result."""

    @property
    def failed(self) -> bool:
        return self.status == Status.ERROR or bool(self.exit_code) or bool(self.error)


class Failure(Step, frozen=True):
    """A failed model call. agy retries it unless it is `fatal`."""

    message: str
    details: str
    code: int
    fatal: bool


class Checkpoint(Step, frozen=True):
    title_only: bool
    title: str
    summary: str
    failed: bool
    requests: str = ""
    """The earlier prompts that agy keeps beside the summary."""

    @property
    def usable(self) -> bool:
        """It holds a finished summary."""
        return self.status == Status.DONE and not (self.title_only or self.failed)


class Note(Step, frozen=True):
    """A message from agy itself, or a step that this release cannot decode."""

    text: str


CallKind = Literal["reply", "retry", "summary", "title", "tool"]


class Call(Struct, frozen=True, gc=False):
    """One paid request to a model. `at` and `serial` identify it in every copy and fork of the conversation."""

    at: float
    serial: int
    step: int
    kind: CallKind
    model: str
    usage: Usage
    context: int = 0
    limit: int = 0


class Compaction(Struct, frozen=True, gc=False):
    """The history shrank: to a summary, or (`silent`) with nothing in place of what was dropped."""

    step: int
    at: float
    before: int
    after: int
    silent: bool = False
    seconds: float | None = None
    tokens: int | None = None
    tokens_estimated: bool = False


class Context(Struct, frozen=True):
    """The window at the newest model call."""

    used: int
    limit: int | None
    """What that call recorded. Older releases record none."""
    model: str
    parts: tuple[tuple[str, int], ...] = ()
    """What fills it, largest first."""


class Conversation(Struct, frozen=True):
    id: str
    path: str
    title: str = ""
    workspace: str = ""
    parent: str = ""
    """The conversation that started this one as a subagent."""
    forked_at: int = -1
    """The last step inherited from another conversation."""
    steps: tuple[Step, ...] = ()
    calls: tuple[Call, ...] = ()
    compactions: tuple[Compaction, ...] = ()
    context: Context | None = None
    refusals: tuple[tuple[str, str], ...] = ()
    """The model and the error of each request that got no reply."""
    finished_at_step: int = -1
    """The last step of the newest turn that agy recorded as over."""
    modified: float = 0
    writer: bool | None = None
    """Whether a process has the file open; None where that can't be told."""
    damaged_rows: int = 0
    turns: tuple[int, ...] = ()
    """The step index of each prompt."""

    @property
    def uncut_title(self) -> str:
        """For masking: one that was cut can end in half a secret, so the first prompt stands in for it."""
        asked = next((step.text for step in self.steps if isinstance(step, Prompt)), "")
        return asked if self.title.endswith("…") or one_line(asked) == self.title else self.title
