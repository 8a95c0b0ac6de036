"""The values in a workspace's `.env` files, which are read only so that they can be masked."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from msgspec.structs import asdict, replace

from agytui.continuity.checkpoints.disk import Unsaveable, read_entry
from agytui.continuity.checkpoints.exclusions import REPOSITORIES, has_secret_name
from agytui.conversations.model import TITLE_LENGTH, Conversation, Step, Tool
from agytui.system.files import path_from_uri
from agytui.text import MASK, one_line

_SECRET_FILE_LIMIT = 100_000
_MOST_FOLDERS = 5_000
_UNSEARCHED = {b"node_modules", b"site-packages", b"__pycache__", *REPOSITORIES}
_ENTRY = re.compile(r"""^([^#\n=]*+)= *+(?:"([^"\n]*+)"|'([^'\n]*+)'|(\S++))""", re.MULTILINE)
_SECRET_NAME = re.compile("pass|pwd|secret|token|key|credential", re.IGNORECASE)
# Masking an everyday word would spoil the text around it, and hide nothing.
_HARMLESS = re.compile(r".{0,7}|[a-z]{0,12}|(?:https?://)?(?:localhost|127\.0\.0\.1)(?::\d+)?/?")
_PLACEHOLDER = re.compile(r".{0,5}|\d{6,7}|postgres|password|secret|changeme|example|development|default|disabled")
_SHORTEST_PIECE = 4


def env_values(conversation: Conversation, more: Iterable[Step] = ()) -> set[str]:
    """Of the files in its workspace, and of any elsewhere that a tool call names. `more` are subagents' steps."""
    workspace = conversation.workspace
    targets = (step.target for step in (*conversation.steps, *more) if isinstance(step, Tool) and "env" in step.target)
    named = {word for target in targets for word in (target, *re.findall(r"[^\s\"';|&<>]+", target))}
    paths = {os.fsencode(os.path.join(workspace, path_from_uri(os.path.expanduser(word)))) for word in named}
    return {value for path in (*paths, *_files_in(os.fsencode(workspace))) for value in _values_in(path)}


def _files_in(workspace: bytes) -> Iterator[bytes]:
    """The nearest first, since the search is bounded."""
    folders = [workspace]
    for folder in islice(folders, _MOST_FOLDERS):
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    yield entry.path
                elif entry.name not in _UNSEARCHED:
                    folders.append(entry.path)


def _values_in(path: bytes) -> set[str]:
    name = os.path.basename(path)
    if b"env" in name.lower() and has_secret_name(name):
        with suppress(Unsaveable, ValueError):
            if entry := read_entry(os.path.realpath(path), _SECRET_FILE_LIMIT):
                return _secrets_among(_ENTRY.findall(entry[1].decode(json.detect_encoding(entry[1]), "replace")))
    return set()


def _secrets_among(entries: list[tuple[str, ...]]) -> set[str]:
    """Under a name such as PASSWORD even a plain word is one, unless it is also the user's or the database's name."""
    values = [(bool(_SECRET_NAME.search(name)), "".join(forms)) for name, *forms in entries]
    plain = {value for secret, value in values if not secret}
    return {
        value
        for secret, value in values
        if not _HARMLESS.fullmatch(value) or (secret and value not in plain and not _PLACEHOLDER.fullmatch(value))
    }


def without(values: Iterable[str], text: str) -> str:
    """Also the start of one, where the text was cut short with `…`."""
    for value in sorted(values, key=len, reverse=True):
        text = text.replace(value, MASK)
        if "…" in text and value[:_SHORTEST_PIECE] in text:
            for length in range(len(value) - 1, _SHORTEST_PIECE - 1, -1):
                text = text.replace(f"{value[:length]}…", MASK)
    return text


def fit_to_share(conversation: Conversation) -> Conversation:
    """With those values masked in every step."""
    values = env_values(conversation)
    steps = tuple(
        replace(step, **{name: without(values, text) for name, text in asdict(step).items() if isinstance(text, str)})
        for step in conversation.steps
    )
    return replace(conversation, steps=steps, title=one_line(without(values, conversation.uncut_title), TITLE_LENGTH))
