"""agytui's small JSON files. Each can be made again or done without, so a damaged one counts as missing."""

from pathlib import Path
from typing import TypeVar

import msgspec

from agytui.paths import data_dir, private_dir, replace_file

T = TypeVar("T")


def load(path: Path, kind: type[T]) -> T | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (OSError, ValueError):
        return None


def save(path: Path, value: object) -> None:
    """In a folder of the data folder, which is made if need be."""
    private_dir(*path.parent.relative_to(data_dir()).parts)
    replace_file(path, msgspec.json.encode(value))
