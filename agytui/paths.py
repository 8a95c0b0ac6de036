"""Where agytui keeps its own files, and how it replaces a file safely."""

import errno
import os
import stat
from pathlib import Path
from typing import BinaryIO, Literal

import platformdirs

from agytui.system import files


def data_dir() -> Path:
    chosen = os.environ.get("AGYTUI_DATA_DIR")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("agytui", appauthor=False)


def config_path() -> Path:
    chosen = os.environ.get("AGYTUI_CONFIG")
    folder = platformdirs.user_config_path("agytui", appauthor=False)
    return Path(chosen).expanduser().absolute() if chosen else folder / "config.toml"


def private_dir(*parts: str) -> Path:
    """A folder in the data folder, created if need be, that only this user can enter."""
    folder = data_dir()
    for part in ("", *parts):
        folder /= part
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def open_private(path: Path | bytes, mode: Literal["xb", "ab"]) -> BinaryIO:
    """A file that this creates is for this user alone, from its first byte."""
    return open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600))


def draft_of(target: Path) -> Path:
    """A name beside `target` for a file that lasts only while this process runs. A later start removes a stray one."""
    return target.with_name(f".{target.name[:50]}.agytui-{os.getpid()}-{os.urandom(4).hex()}")


def replace_file(path: Path, content: bytes) -> None:
    """Write a file whole or not at all. A link is followed and an existing mode is kept; a new file is private."""
    target = path.resolve()
    if target.exists() and not target.stat().st_mode & stat.S_IWUSR:  # a rename would not ask
        raise PermissionError(errno.EACCES, "it is read-only", str(path))
    draft = draft_of(target)
    try:
        with open_private(draft, "xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        files.replace(draft, target)
    finally:
        files.remove(draft)
