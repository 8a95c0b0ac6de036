"""What a scripted model can answer."""

from collections.abc import AsyncIterable, Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Answer:
    text: str | AsyncIterable[str] = ""
    """Streamed piece by piece if it is not a plain string."""
    thought: str = ""
    tool: tuple[str, dict[str, object]] | None = None
    thinking_tokens: int = 40
    cache_miss: bool = False


@dataclass(frozen=True)
class Refusal:
    """An HTTP error in place of an answer."""

    code: int
    status: str
    message: str


@dataclass(frozen=True)
class Request:
    body: dict[str, object]
    wants_summary: bool
    """The engine is compacting."""


Script = Callable[[Request], Awaitable[Answer | Refusal]]
ToolUse = tuple[str, dict[str, object]]


def use(name: str, **arguments: object) -> ToolUse:
    return name, {**arguments, "toolSummary": name, "toolAction": name}


def read(path: Path) -> ToolUse:
    return use("view_file", AbsolutePath=str(path))


def run(command: str, folder: Path) -> ToolUse:
    return use("run_command", CommandLine=command, Cwd=str(folder), WaitMsBeforeAsync=10_000)


def write(path: Path, content: str) -> ToolUse:
    return use("write_to_file", TargetFile=str(path), CodeContent=content, Overwrite=True, Description="Write it")


def edit(path: Path, old: str, new: str) -> ToolUse:
    return use(
        "replace_file_content",
        TargetFile=str(path),
        TargetContent=old,
        ReplacementContent=new,
        StartLine=1,
        EndLine=len(path.read_text(encoding="utf-8").splitlines()),
        AllowMultiple=False,
        Instruction="Change it",
        Description="Change it",
    )


def ask(question: str, options: list[str]) -> ToolUse:
    return use("ask_question", questions=[{"question": question, "options": options, "is_multi_select": False}])
