"""Writes and reads whole folders, without any of the product's code."""

import os
import stat
import subprocess
from typing import NamedTuple

from agytui.continuity.checkpoints import restoring
from agytui.continuity.checkpoints.store import Store
from agytui.paths import config_path


class Link(NamedTuple):
    target: str


def put(folder, files):
    """A value is text, bytes, a `Link`, or None for an empty folder."""
    for name, content in files.items():
        path = folder / os.fsdecode(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.mkdir(exist_ok=True)
        elif isinstance(content, Link):
            path.symlink_to(content.target)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)


def everything(folder):
    """Each path's mode and bytes."""
    found = {}
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            path = os.path.join(parent, name)
            mode = os.lstat(path).st_mode
            content = os.readlink(path) if stat.S_ISLNK(mode) else None
            if stat.S_ISREG(mode):
                with open(path, "rb") as file:
                    content = file.read()
            found[os.path.relpath(path, folder)] = mode, content
    return found


def git(folder, *arguments):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout


def all_stored(workspace):
    return git(Store(workspace).path, "cat-file", "--batch-all-objects", "--batch")


def saved_names(workspace, checkpoint):
    return {os.fsdecode(path) for path in Store(workspace).versions(checkpoint.tree)}


def go(workspace, goal):
    """Preview, then do it."""
    restored = restoring.restore(workspace, goal, restoring.preview(workspace, goal))
    assert not restored.missed
    return restored


def configure(**limits):
    path = config_path()
    put(path.parent, {path.name: "[checkpoints]\n" + "".join(f"{key} = {value}\n" for key, value in limits.items())})
