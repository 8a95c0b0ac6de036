"""Finds conversation files under a `.gemini` folder."""

import os
from collections.abc import Iterable
from pathlib import Path

from agytui.conversations.database import Signature, signature
from agytui.text import clean

_PRODUCTS = "antigravity*"


def data_folder(gemini_dir: Path) -> Path:
    """The CLI's own."""
    return gemini_dir / "antigravity-cli"


def conversation_path(gemini_dir: Path, conversation: str) -> Path:
    return data_folder(gemini_dir) / "conversations" / f"{conversation}.db"


def id_of(path: str) -> str:
    return clean(os.path.basename(path).removesuffix(".db"))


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


def newest_copies(gemini_dirs: Iterable[Path]) -> dict[str, tuple[str, Signature]]:
    """For each conversation's id, the file that was written last."""
    files = (file for gemini_dir in gemini_dirs for file in conversation_files(gemini_dir).items())
    return {id_of(file[0]): file for file in sorted(files, key=lambda file: file[1].modified)}


def copies(conversation: str, gemini_dirs: Iterable[Path]) -> list[Path]:
    """The files of one conversation, the one written last first."""
    paths = (root / f"{conversation}.db" for gemini_dir in gemini_dirs for root in roots(gemini_dir))
    found = {path: written for path in paths if (written := signature(str(path)))}
    return sorted(found, key=lambda path: -found[path].modified)
