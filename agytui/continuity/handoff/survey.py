"""What the disk says about a conversation's work, including changes that its commands made and no step names."""

import os
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from agytui.config.loading import current_config
from agytui.continuity.changes import Touched, changed_files, read_files
from agytui.continuity.checkpoints.model import shown
from agytui.continuity.checkpoints.scanning import Scan, check_suitable
from agytui.continuity.checkpoints.store import Store
from agytui.continuity.env_values import env_values
from agytui.conversations.database import Unreadable
from agytui.conversations.model import Conversation, Step, Tool
from agytui.conversations.reader import Reader
from agytui.errors import Problem

_SLACK_SECONDS = 2
_JUST_BEFORE = 60


class Survey(Struct):
    edited: list[Touched]
    read: list[Touched]
    other: dict[str, str] = {}
    """Changed while the conversation ran, but by none of its edits. Each name has its path, newest first."""
    deleted: list[str] = []
    later: list[str] = []
    """Changed after its last step."""
    secrets: set[str] = set()
    """The values in the workspace's `.env` files, which are read only so that they can be masked."""
    problem: str = ""
    """Why the workspace was not searched."""


def survey(conversation: Conversation) -> Survey:
    delegated = _subagent_steps(conversation)
    found = Survey(changed_files(conversation, delegated), read_files(conversation))
    found.secrets = env_values(conversation, delegated)
    times = [moment for step in (*conversation.steps, *delegated) for moment in (step.at, step.ended) if moment]
    if not (conversation.workspace and os.path.isdir(conversation.workspace)):
        found.problem = "It is not on this disk." if conversation.workspace else "The conversation does not name it."
    elif times:
        try:
            _search(found, conversation, min(times), max(times) + _SLACK_SECONDS)
        except Problem as problem:
            found.problem = str(problem)
    return found


def _search(found: Survey, conversation: Conversation, start: float, end: float) -> None:
    store = Store(Path(conversation.workspace))
    check_suitable(store.workspace)
    with store.locked():
        scan, first = Scan(store, current_config().checkpoints), _first_tree(store, conversation, start)
        before = store.versions(first) if first else {}
    edited = {os.fsencode(os.path.realpath(file.path)) for file in found.edited}
    dated = []
    for path in (*scan.stamps, *scan.notes.skipped):
        with suppress(OSError):
            full_path = os.path.join(store.root, path)
            status = os.lstat(full_path)
            if (moment := max(status.st_mtime, status.st_ctime)) >= start and full_path not in edited:
                dated.append((moment, path))  # a move changes the second time only
    for moment, path in sorted(dated, reverse=True):
        if moment > end:
            found.later.append(shown(path))
        else:
            found.other[shown(path)] = os.fsdecode(os.path.join(store.root, path))
    for path in sorted(before.keys() - scan.stamps.keys()):
        if not os.path.lexists(full_path := os.path.join(store.root, path)) and full_path not in edited:
            found.deleted.append(shown(path))


def _first_tree(store: Store, conversation: Conversation, start: float) -> str:
    """The workspace as the conversation found it. The checkpoint before its first turn is older than its id."""
    checkpoints = store.checkpoints()
    just_before = (each for each in checkpoints if start - _JUST_BEFORE < each.at <= start)
    own = (each for each in reversed(checkpoints) if each.conversation == conversation.id)
    first = next(just_before, None) or next(own, None)
    return first.tree if first else ""


def _subagent_steps(conversation: Conversation) -> list[Step]:
    steps: list[Step] = []
    waiting, seen = [conversation], {conversation.id}
    while waiting:
        children = {child for step in waiting.pop().steps if isinstance(step, Tool) for child in step.children}
        for child in children - seen:
            seen.add(child)
            with suppress(Unreadable, ValueError):
                waiting.append(Reader(str(Path(conversation.path).with_name(f"{child}.db"))).read())
                steps += waiting[-1].steps
    return steps
