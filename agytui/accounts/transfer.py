"""Brings a conversation to an account, with its whole history."""

import shutil
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from agytui import formats
from agytui.accounts.pool import Account
from agytui.conversations import database, folders
from agytui.conversations.model import Conversation, Prompt
from agytui.conversations.reader import Reader
from agytui.errors import Problem
from agytui.paths import draft_of
from agytui.system import files, locks

History = list[tuple[int, float]]


class Progress(NamedTuple):
    """How far one copy of a conversation has come."""

    turns: int = 0
    prompted_at: float = 0

    @classmethod
    def of(cls, conversation: Conversation) -> "Progress":
        prompts = (step for step in reversed(conversation.steps) if isinstance(step, Prompt))
        return cls(len(conversation.turns), next((prompt.at for prompt in prompts), 0))

    def is_past(self, other: "Progress") -> bool:
        """After the clock is set back, only the count tells; after a rewind, only the time."""
        return self.turns > other.turns or self.prompted_at > other.prompted_at


def progress_in(path: Path) -> Progress:
    """Raises `database.Unreadable`."""
    return Progress.of(Reader(str(path), outline=True).read())


def copies(conversation: str, accounts: Iterable[Account]) -> list[Path]:
    return folders.copies(conversation, (account.gemini_dir for account in accounts))


def check_closed(paths: Iterable[Path]) -> None:
    """agy does not lock a conversation, and of two that write to one, one side's turns are lost."""
    for path in paths:
        if locks.is_held(path.parents[1] / "presence" / f"{path.stem}.lock") or database.has_writer(str(path)):
            raise open_elsewhere(path)


def open_elsewhere(path: Path) -> Problem:
    return Problem(
        f"Another agy has this conversation open (from {formats.short_path(path.parents[1])}). "
        "Leave it there with /quit, or close that agy's window or editor, then try again."
    )


def bring(paths: list[Path], target: Path) -> bool:
    """Make `target` the most advanced of these copies. False if it already was. No turn is ever overwritten."""
    if not paths:
        raise Problem("This conversation's file is gone. Start a new conversation.")
    check_closed(paths)
    if paths == [target]:
        return False
    histories = {path: _history(path) for path in paths}
    # After the clock has been set back, later steps have earlier times, and only their number tells.
    progress = {path: (max((at for _, at in steps), default=0), len(steps)) for path, steps in histories.items()}
    source = max(paths, key=lambda path: (progress[path], path == target))
    if source == target:
        return False
    here = histories.get(target, [])
    if here != histories[source][: len(here)]:
        raise Problem(
            f"{target} has turns that the newer copy in {source.parent} lacks, so it was left as it is. "
            "Go on with the other account, or move that file away."
        )
    try:
        _copy(source, target, histories[source])
    except (OSError, sqlite3.Error) as error:
        raise Problem(f"Cannot copy the conversation to {target.parent}: {error}") from error
    return True


def _history(path: Path) -> History:
    try:
        return [(step.index, step.at) for step in Reader(str(path)).read().steps]
    except database.Unreadable as error:
        raise Problem(f"Cannot read {path}: {error}") from error


def _copy(source: Path, target: Path, expected: History) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = draft_of(target)
    try:
        draft.touch(mode=0o600)
        # A copy of the .db alone would lose the rows that are still in the -wal.
        with closing(sqlite3.connect(draft)) as copy:
            database.read(str(source), lambda db: db.backup(copy))
            sound = copy.execute("PRAGMA quick_check").fetchone() == ("ok",)
        if not sound or _history(draft) != expected:
            raise Problem("The copy of the conversation came out different, so nothing was changed. Try again.")
        _copy_companions(source.parents[1], target.parents[1], source.stem)
        check_closed([source, target])
        for suffix in ("-wal", "-shm"):  # they would be applied to the new file
            Path(f"{target}{suffix}").unlink(missing_ok=True)
        files.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_companions(source: Path, target: Path, conversation: str) -> None:
    """Artifacts, transcripts and the title. A file that is newer at the target stays."""
    for original in (*(source / "brain" / conversation).rglob("*"), source / "annotations" / f"{conversation}.pbtxt"):
        copy = target / original.relative_to(source)
        if original.is_file() and not (copy.exists() and copy.stat().st_mtime >= original.stat().st_mtime):
            copy.parent.mkdir(parents=True, exist_ok=True)
            draft = draft_of(target / original.name)  # half a copy would pass for the newer file
            try:
                shutil.copy2(original, draft, follow_symlinks=False)
                shutil.move(draft, copy)
            finally:
                draft.unlink(missing_ok=True)
