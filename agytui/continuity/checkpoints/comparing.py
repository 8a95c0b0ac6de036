"""What changed after a checkpoint, file by file and line by line."""

import stat
from pathlib import Path

from agytui import formats
from agytui.config.loading import current_config
from agytui.continuity.checkpoints import git
from agytui.continuity.checkpoints.capturing import capture
from agytui.continuity.checkpoints.model import LINK, Change, Version, covering
from agytui.continuity.checkpoints.store import Store
from agytui.text import clean

_SNIFFED = 8000


def present(workspace: Path) -> str:
    """The workspace as a tree, which makes no checkpoint."""
    store = Store(workspace)
    with store.locked():
        return capture(store, current_config().checkpoints).tree


def changes_between(workspace: Path, old_tree: str, new_tree: str) -> list[Change]:
    """A file that one of the two left out has not been created or deleted for all that anyone knows."""
    store = Store(workspace)
    with store.explained():
        left_out = store.notes(old_tree).left_out() | store.notes(new_tree).left_out()
        changes = store.differences(old_tree, new_tree)
    return [change for change in changes if change.action == "rewrite" or not covering(change.path, left_out)]


def diff_lines(workspace: Path, change: Change, limit: int | None = None) -> list[str]:
    """Clean lines that start with `+`, `-`, a space, `@@`, or `\\` for a remark."""
    store, before, after = Store(workspace), change.before, change.after
    lines = []
    if before and after and before.mode != after.mode:
        lines.append(f"\\ {_kind(before)} → {_kind(after)}")
    elif (only := before or after) and only.mode == LINK:
        lines.append(f"\\ {_kind(only)}")
    with store.explained(), store.blobs() as read_blob:
        old, new = (read_blob(version.blob) if version else b"" for version in (before, after))
    if b"\0" in old[:_SNIFFED] or b"\0" in new[:_SNIFFED]:
        return [*lines, f"\\ binary: {len(old):,} → {formats.plural(len(new), 'byte')}"]
    if before and after:
        patch = git.run(store.path, "diff", "--text", before.blob, after.blob).partition(b"\n@@")[2]
        raw = (b"@@" + patch).split(b"\n")[:-1]
    else:
        raw = [(b"+" if after else b"-") + line for line in (old or new).splitlines()] or [b"\\ empty"]
    lines += (clean(line.replace(b"\r", "␍".encode())) for line in raw[:limit])
    if limit and len(raw) > limit:
        lines.append(f"\\ {formats.plural(len(raw) - limit, 'more line')}")
    return lines


def _kind(version: Version) -> str:
    return "symbolic link" if version.mode == LINK else f"mode {stat.S_IMODE(version.mode):o}"
