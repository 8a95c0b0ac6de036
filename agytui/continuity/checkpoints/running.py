"""Finds the turns that a restore would pull the files from under."""

import os
import time
from contextlib import suppress
from pathlib import Path

from agytui.accounts.pool import load_accounts
from agytui.conversations import database
from agytui.conversations.activity import SILENCE_LIMIT, activity
from agytui.conversations.folders import conversation_files
from agytui.conversations.model import Conversation
from agytui.conversations.reader import Reader


def overlap(workspace: Path, other: str | Path) -> bool:
    """`other` is this workspace, inside it, or around it and yet not the whole home folder."""
    here, there, home = (Path(os.path.realpath(path)) for path in (workspace, other, Path.home()))
    return bool(other) and (
        there.is_relative_to(here) or (here.is_relative_to(there) and there not in (home, *home.parents))
    )


def turns_running_in(workspace: Path) -> list[Conversation]:
    """Under any account and in any agy."""
    now, running = time.time(), []
    for account in load_accounts():
        for path, signature in conversation_files(account.gemini_dir).items():
            writer = database.has_writer(path)
            if writer or (writer is None and now - signature.modified < SILENCE_LIMIT):
                with suppress(database.Unreadable):
                    conversation = Reader(path, outline=True).read()
                    if overlap(workspace, conversation.workspace) and activity(conversation, now).busy:
                        running.append(conversation)
    return running


def refusal(conversation: Conversation) -> str:
    return f"agy is in the middle of a turn in this folder ({conversation.title}). Stop it there first."
