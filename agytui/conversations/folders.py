"""Finds conversation files under a `.gemini` folder."""

import os
from contextlib import suppress
from pathlib import Path

from agytui.conversations.database import Signature, signature

_PRODUCTS = "antigravity*"


def roots(gemini_dir: Path) -> list[Path]:
    """The CLI, the ACP server and the desktop app each have a folder of conversations."""
    return sorted(folder for folder in gemini_dir.glob(f"{_PRODUCTS}/conversations") if folder.is_dir())


def folders_to_watch(gemini_dir: Path) -> set[Path]:
    """The roots, and each folder in which a new root would show first."""
    nearest = next(folder for folder in (gemini_dir, *gemini_dir.parents) if folder.is_dir())
    return {nearest, *(folder for folder in gemini_dir.glob(_PRODUCTS) if folder.is_dir()), *roots(gemini_dir)}


def conversation_files(gemini_dir: Path) -> dict[str, Signature]:
    found = {}
    for root in roots(gemini_dir):
        with suppress(FileNotFoundError), os.scandir(root) as entries:
            for entry in entries:
                if entry.name.endswith(".db") and (current := signature(entry.path)):
                    found[entry.path] = current
    return found
