"""Finds a conversation by the ID that a command was given."""

from agytui.accounts.pool import load_accounts
from agytui.accounts.secrets import mask_secrets
from agytui.conversations.database import Unreadable
from agytui.conversations.folders import newest_copies
from agytui.conversations.model import Conversation
from agytui.conversations.reader import Reader
from agytui.errors import Problem

_LISTED = 5


def read_conversation(prefix: str) -> Conversation:
    """Of several copies of one conversation, the newest is read."""
    accounts = load_accounts()
    mask_secrets(accounts)
    wanted = prefix.strip().lower().removesuffix(".db")
    newest = newest_copies(account.gemini_dir for account in accounts)
    paths = {name.lower(): path for name, (path, _) in newest.items()}
    matches = [wanted] if wanted in paths else sorted(name for name in paths if wanted and name.startswith(wanted))
    if not matches:
        raise Problem(f"No conversation's id starts with {prefix!r}. `agytui report --by conversation` lists them.")
    if len(matches) > 1:
        listed = ", ".join(matches if len(matches) <= _LISTED else [*matches[:_LISTED], "…"])
        raise Problem(f"{prefix!r} fits {len(matches)} conversations: {listed}. Give more of the id.")
    try:
        return Reader(paths[matches[0]]).read()
    except Unreadable as error:
        raise Problem(f"Cannot read {paths[matches[0]]}: {error}") from error
