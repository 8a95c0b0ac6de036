"""Clears up after an agytui that was killed: its processes, and the files that it was still writing."""

import os
import re
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil

from agytui.accounts.pool import load_accounts
from agytui.agy.family import end_leftovers
from agytui.agy.hook_file import hooks_path
from agytui.agy.settings import settings_path
from agytui.conversations import folders
from agytui.errors import Problem
from agytui.paths import config_path, data_dir

_DRAFT = re.compile(r"\..+\.agytui-(\d{1,9})-[0-9a-f]{8}[\w-]*")
"""What `paths.draft_of` gives, with any ending that SQLite or `tempfile` adds."""


def clear_leftovers(workspace: Path) -> None:
    end_leftovers()
    for folder in _places(workspace):
        with suppress(OSError):
            for name in os.listdir(folder):
                if (draft := _DRAFT.fullmatch(name)) and not psutil.pid_exists(int(draft[1])):
                    _remove(folder / name)


def _places(workspace: Path) -> set[Path]:
    """A draft lies beside the real file, not beside a link to it."""
    places, files = {workspace, data_dir()}, [config_path()]
    with suppress(OSError):
        places |= {*data_dir().iterdir(), Path(tempfile.gettempdir())}
    with suppress(Problem):
        for account in load_accounts():
            places |= {folders.data_folder(account.gemini_dir), *folders.roots(account.gemini_dir)}
            files += settings_path(account.gemini_dir), hooks_path(account.gemini_dir)
    return places | {Path(os.path.realpath(file)).parent for file in files}


def _remove(path: Path) -> None:
    with suppress(OSError):  # another agytui was first, or it is another user's
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
