"""Finds conversation files under a `.gemini` folder."""

import os
from pathlib import Path

from agytui.conversations.database import Signature, signature

_PRODUCTS = "antigravity*"


def data_folder(gemini_dir: Path) -> Path:
    """The CLI's own."""
    return gemini_dir / "antigravity-cli"


def conversation_path(gemini_dir: Path, conversation: str) -> Path:
    return data_folder(gemini_dir) / "conversations" / f"{conversation}.db"


def roots(gemini_dir: Path) -> list[Path]:
    """The CLI, the ACP server and the desktop app each have a folder of conversations."""
    return sorted(root for product in gemini_dir.glob(_PRODUCTS) if os.path.isdir(root := product / "conversations"))


def folders_to_watch(gemini_dir: Path) -> set[Path]:
    """The roots, and each folder in which a new root would show first."""
    nearest = next(folder for folder in (gemini_dir, *gemini_dir.parents) if os.path.isdir(folder))
    folders = {nearest, *gemini_dir.glob(_PRODUCTS), *roots(gemini_dir)}
    return {folder for folder in folders if os.path.isdir(folder) and os.access(folder, os.R_OK)}


def conversation_files(gemini_dir: Path) -> dict[str, Signature]:
    """A root that cannot be listed stands for its files, so that it is named with its cause as they would be."""
    found: dict[str, Signature] = {}
    for root in roots(gemini_dir):
        try:
            paths = [os.path.join(root, name) for name in os.listdir(root) if name.endswith(".db")]
        except OSError:
            paths = [str(root)]
        found |= {path: current for path in paths if (current := signature(path))}
    return found
