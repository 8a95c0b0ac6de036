"""The values in a workspace's `.env` files, which are read only so that they can be masked."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import asdict, replace

from agytui.continuity.changes import Touched, changed_files, read_files
from agytui.continuity.checkpoints.disk import Unsaveable, read_entry
from agytui.continuity.checkpoints.exclusions import has_secret_name
from agytui.conversations.model import TITLE_LENGTH, Conversation
from agytui.text import MASK, one_line

_SECRET_FILE_LIMIT = 100_000
_VALUE = re.compile(r"""^[^#\n=]*+= *+(?:"([^"\n]*+)"|'([^'\n]*+)'|(\S++))""", re.MULTILINE)
_HARMLESS = re.compile(r".{0,7}|[a-z]{0,12}|(?:https?://)?(?:localhost|127\.0\.0\.1)(?::\d+)?/?")


def env_values(workspace: str, touched: Iterable[Touched]) -> set[str]:
    """Of those at the top of the workspace, and of any that the agent read or changed."""
    paths = [os.fsencode(file.path) for file in touched]
    with suppress(OSError):
        root = os.fsencode(workspace)
        paths += (os.path.join(root, name) for name in os.listdir(root))
    return {value for path in paths for value in values_in(path)}


def values_in(path: bytes) -> set[str]:
    if b"env" in os.path.basename(path).lower() and has_secret_name(path):
        with suppress(Unsaveable, ValueError):
            if entry := read_entry(os.path.realpath(path), _SECRET_FILE_LIMIT):
                values = map("".join, _VALUE.findall(entry[1].decode(errors="replace")))
                return {value for value in values if not _HARMLESS.fullmatch(value)}
    return set()


def without(values: Iterable[str], text: str) -> str:
    for value in sorted(values, key=len, reverse=True):
        text = text.replace(value, MASK)
    return text


def fit_to_share(conversation: Conversation) -> Conversation:
    """With those values masked in every step."""
    values = env_values(conversation.workspace, (*changed_files(conversation), *read_files(conversation)))
    steps = tuple(
        replace(step, **{name: without(values, text) for name, text in asdict(step).items() if isinstance(text, str)})
        for step in conversation.steps
    )
    return replace(conversation, steps=steps, title=one_line(without(values, conversation.uncut_title), TITLE_LENGTH))
