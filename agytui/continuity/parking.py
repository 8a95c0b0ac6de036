"""Tasks that a quota wall stopped, kept until the person or automation takes them up."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from agytui.errors import Problem
from agytui.paths import data_dir, private_dir, replace_file
from agytui.system import locks

_FILE = "parked.json"


class Parked(Struct, frozen=True):
    at: float
    """When it hit the wall, which also identifies it."""
    account: str
    conversation: str
    """Empty if agy did not keep the prompt."""
    workspace: str
    draft: str
    bucket: str
    resets_at: Annotated[float, Meta(gt=0)] | None
    options: dict[str, str] = {}
    resumed: bool = False
    """Automation has had its one go."""
    announced: bool = False
    turns: int = 0
    """How many its conversation had; 0 if that could not be read."""


def parked_tasks() -> list[Parked]:
    """Oldest first."""
    path = data_dir() / _FILE
    try:
        return msgspec.json.decode(path.read_bytes(), type=list[Parked])
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, ValueError) as error:
        raise Problem(f"Cannot read the parked tasks in {path}: {error}") from error


def park(task: Parked) -> None:
    with _changing() as tasks:
        tasks[:] = [*(old for old in tasks if not _same_work(old, task.conversation, task.draft)), task]


def unpark(conversation: str, draft: str) -> None:
    """The conversation has gone on, or the prompt that never began one has been sent."""
    if any(_same_work(task, conversation, draft) for task in parked_tasks()):
        with _changing() as tasks:
            tasks[:] = [task for task in tasks if not _same_work(task, conversation, draft)]


def claim(task: Parked, flag: str) -> bool:
    """Set `resumed` or `announced`. Of several dashboards, only the first gets True."""
    with _changing() as tasks:
        for position, stored in enumerate(tasks):
            if stored.at == task.at and not getattr(stored, flag):
                tasks[position] = replace(stored, **{flag: True})
                return True
    return False


def _same_work(task: Parked, conversation: str, draft: str) -> bool:
    return task.conversation == conversation if task.conversation else task.draft == draft


@contextmanager
def _changing() -> Iterator[list[Parked]]:
    try:
        with locks.exclusive(private_dir() / "parked.lock"):
            tasks = parked_tasks()
            yield tasks
            replace_file(data_dir() / _FILE, msgspec.json.encode(tasks))
    except OSError as error:
        raise Problem(f"Cannot save the parked task: {error.strerror}") from error
