"""The person's prompts: what is sent, what is remembered, and the files that they can name."""

import base64
import os
import re
from contextlib import suppress
from pathlib import Path

from agytui import records
from agytui.agy.fields import Json
from agytui.errors import Problem
from agytui.paths import data_dir, private_dir, replace_file
from agytui.system import locks
from agytui.text import clean

PROMPT_LIMIT = 2_000_000
TOO_LONG = f"The prompt is over the limit of {PROMPT_LIMIT:,} characters. Put it in a file and name that."
IMAGE_LIMIT = 20 * 2**20
CONTINUE = "Continue where you stopped. Check what is already done, and do not repeat it."
_HISTORY = "prompts.json"
_REMEMBERED = 200
_LISTED_FILES = 50_000
_IMAGES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
_MENTION = re.compile(r'(?<!\S)@(?:"([^"\n]+)"|(\S+))')
_UNLISTED = {"node_modules", "__pycache__", "target", "dist", "venv"}


def check_prompt(prompt: str) -> None:
    if not prompt.strip():
        raise Problem("The prompt is empty.")
    if len(prompt) > PROMPT_LIMIT:
        raise Problem(TOO_LONG)


def content_blocks(prompt: str, workspace: Path) -> list[Json]:
    """The text, unchanged, and each image that it names with `@`."""
    check_prompt(prompt)
    blocks: list[Json] = [{"type": "text", "text": prompt}]
    for name in dict.fromkeys(quoted or bare.rstrip(".,;:!?)") for quoted, bare in _MENTION.findall(prompt)):
        path = workspace / os.path.expanduser(name)
        if is_image(path):
            try:
                if path.stat().st_size > IMAGE_LIMIT:
                    raise Problem(f"{name} is over the limit of {IMAGE_LIMIT >> 20} MiB for an image.")
                data = base64.b64encode(path.read_bytes()).decode()
            except OSError as error:
                raise Problem(f"Cannot read {name}: {error.strerror}") from error
            blocks.append({"type": "image", "mimeType": f"image/{_IMAGES[path.suffix.lower()]}", "data": data})
    return blocks


def is_image(path: Path) -> bool:
    return path.suffix.lower() in _IMAGES and os.path.isfile(path)


def mention(path: str) -> str:
    return f'@"{path}"' if " " in path else f"@{path}"


def workspace_files(workspace: Path) -> list[str]:
    found: list[str] = []
    for folder, folders, files in os.walk(workspace):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _UNLISTED)
        prefix = os.path.relpath(folder, workspace).removeprefix(".")
        found += (path for name in sorted(files) if clean(path := os.path.join(prefix, name)) == path)
        if len(found) >= _LISTED_FILES:
            break
    return found


def history() -> list[str]:
    """Oldest first."""
    return [clean(prompt) for prompt in records.load(data_dir() / _HISTORY, list[str]) or ()]


def remember(prompt: str) -> None:
    """Done before a prompt is sent, so that no failure can lose it."""
    with suppress(OSError), locks.exclusive(private_dir() / "prompts.lock"):
        kept = [*(old for old in history() if old != clean(prompt)), clean(prompt)][-_REMEMBERED:]
        records.save(data_dir() / _HISTORY, kept)


def save_draft(text: str) -> None:
    with suppress(OSError):
        replace_file(private_dir() / "draft.txt", clean(text).encode())


def load_draft() -> str:
    with suppress(OSError):
        return clean((private_dir() / "draft.txt").read_bytes())
    return ""
