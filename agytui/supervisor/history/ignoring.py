"""Offers `.antigravityignore` lines for the build and dependency folders that agy read."""

import re
from collections.abc import Iterable
from pathlib import Path

from agytui.errors import Problem
from agytui.ledger.waste import Wasted
from agytui.paths import replace_file

NAME = ".antigravityignore"


def missing_lines(wasted: Iterable[Wasted], workspace: str) -> list[str]:
    """For this workspace's folders, less those that its file already has."""
    folders = dict.fromkeys(it.subject for it in wasted if it.kind == "folder" and it.workspace == workspace)
    present = {line.strip().strip("/") for line in _content(workspace).decode("utf-8-sig", "replace").splitlines()}
    patterns = (re.sub(r"[\\*?\[\]]", r"\\\g<0>", folder) for folder in folders if "\n" not in folder)
    return [f"/{pattern}/" for pattern in patterns if not {pattern, pattern.rpartition("/")[2]} & present]


def add_lines(workspace: str, lines: Iterable[str]) -> Path:
    """At the end of the file, with its own line ends."""
    path, old = Path(workspace) / NAME, _content(workspace)
    end = b"\r\n" if b"\r\n" in old else b"\n"
    if b"\0" in old:
        raise Problem(f"{path} is not UTF-8 text, and is left as it is. Copy the lines in yourself.")
    if old and not old.endswith(b"\n"):
        old += end
    new = b"".join(line.encode() + end for line in lines)
    try:
        path.touch()  # with the usual mode, since it belongs to the project
        replace_file(path, old + new)
    except OSError as error:
        raise Problem(f"Cannot write {path}: {error.strerror}.") from error
    return path


def _content(workspace: str) -> bytes:
    path = Path(workspace) / NAME
    if path.is_symlink() and path.resolve().parent != path.parent.resolve():
        raise Problem(f"{path} is a link to a file elsewhere, and is left as it is.")
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise Problem(f"Cannot read {path}: {error.strerror}.") from error
