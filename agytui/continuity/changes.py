"""The files that a conversation changed and read with its tools, over all of its compactions."""

import os
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from agytui import formats
from agytui.conversations.model import Conversation, Status, Step, Tool
from agytui.system.files import path_from_uri

State = Literal["same", "changed", "missing"]
_WRITE_SECONDS = 1
"""How long after its step's end a tool's own write may be dated."""


class Touched(Struct, frozen=True):
    path: str
    """Absolute, where the workspace is known."""
    name: str
    """Relative to the workspace, if it is inside."""
    step: int
    at: float
    """The newest step that touched it, and when that ended."""
    added: int = 0
    removed: int = 0
    written: frozenset[str] = frozenset()
    """The lines that the agent added, stripped, for `definitions`. The middle of a very long diff is not among them."""


def changed_files(conversation: Conversation, more: Iterable[Step] = ()) -> list[Touched]:
    """Newest first. An edit that was cut short counts, since it may have been made. `more` are subagents' steps."""
    edits = (tool for tool in _tools((*conversation.steps, *more), "edit", "write") if tool.status != Status.WAITING)
    return _by_file(edits, conversation.workspace)


def read_files(conversation: Conversation) -> list[Touched]:
    """Newest first."""
    return _by_file(_tools(conversation.steps, "read"), conversation.workspace)


def state_of(file: Touched) -> State:
    """Whether the disk still has what the agent last wrote or saw, going by the file's time."""
    try:
        return "changed" if os.stat(file.path).st_mtime > file.at + _WRITE_SECONDS else "same"
    except (OSError, ValueError):
        return "missing"


def _tools(steps: Iterable[Step], *actions: str) -> list[Tool]:
    tools = (step for step in steps if isinstance(step, Tool) and step.action in actions and step.target)
    return sorted((tool for tool in tools if not tool.failed), key=lambda tool: tool.ended or tool.at)


def _by_file(tools: Iterable[Tool], workspace: str) -> list[Touched]:
    grouped: dict[str, list[Tool]] = {}
    for tool in tools:
        path = os.path.normpath(os.path.join(workspace, path_from_uri(tool.target)))
        grouped[path] = grouped.pop(path, [])
        grouped[path].append(tool)
    return [
        Touched(
            path,
            formats.short_path(path, workspace),
            uses[-1].index,
            uses[-1].ended or uses[-1].at,
            sum(tool.added for tool in uses),
            sum(tool.removed for tool in uses),
            frozenset(line[1:].strip() for tool in uses for line in tool.diff.split("\n") if line[:1] == "+"),
        )
        for path, uses in reversed(grouped.items())
    ]
