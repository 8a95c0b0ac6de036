"""Reading a conversation afresh and in full, whatever the screen has of it."""

import asyncio

from agytui import formats
from agytui.conversations.database import Unreadable
from agytui.conversations.model import Conversation
from agytui.conversations.reader import Reader
from agytui.errors import Problem


def check_kept(path: str) -> None:
    if not path:
        raise Problem("This conversation's file was deleted. Only its figures are kept.")


async def read_conversation(path: str) -> Conversation:
    check_kept(path)
    try:
        return await asyncio.to_thread(Reader(path).read)
    except Unreadable as error:
        raise Problem(f"Cannot read {formats.short_path(path)}: {error}") from error
