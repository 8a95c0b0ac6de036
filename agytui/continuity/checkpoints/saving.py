"""Takes and lists checkpoints. Any thread or process may call these."""

import os
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from agytui import formats
from agytui.config.loading import current_config
from agytui.continuity.checkpoints import git
from agytui.continuity.checkpoints.capturing import Capture, capture, commit_header
from agytui.continuity.checkpoints.model import Checkpoint
from agytui.continuity.checkpoints.scanning import check_suitable
from agytui.continuity.checkpoints.store import REFS, Store
from agytui.continuity.checkpoints.tidying import tidy
from agytui.errors import Problem
from agytui.masking import mask
from agytui.text import clean, one_line


def take(workspace: Path, reason: str, conversation: str = "") -> Checkpoint:
    """Raises `Problem` with the reason when it declines."""
    store, limits = Store(workspace), current_config().checkpoints
    check_suitable(store.workspace)
    if not os.path.isdir(store.workspace):
        raise Problem(f"{formats.short_path(workspace)} is not a folder.")
    with store.locked():
        earlier, captured = store.checkpoints(), capture(store, limits)
        checkpoint = record(store, captured, earlier, reason, conversation)
        with suppress(OSError, git.GitFailed):  # as on a disk too full to repack; the checkpoint stands
            tidy(store, limits, [checkpoint, *earlier], captured.tree)
    return checkpoint


def take_unasked(workspace: Path, reason: str, conversation: str) -> Checkpoint | None:
    """Before a turn, on a trip or at a wall. None if the person has turned those off."""
    return take(workspace, reason, conversation) if current_config().checkpoints.enabled else None


def listed(workspace: Path) -> list[Checkpoint]:
    """Newest first."""
    return Store(workspace).checkpoints()


def record(store: Store, captured: Capture, earlier: list[Checkpoint], reason: str, conversation: str) -> Checkpoint:
    """Make a checkpoint of a captured tree. The caller holds the lock."""
    checkpoint = Checkpoint(
        id=os.urandom(4).hex(),
        at=time.time(),
        reason=one_line(mask(clean(reason[:4000])), 120),
        conversation=clean(conversation),
        files=len(captured.stamps),
        skipped=captured.skipped,
        number=earlier[0].number + 1 if earlier else 1,
        tree=captured.tree,
    )
    header = commit_header(f"{REFS}/{checkpoint.id}", checkpoint.at, msgspec.json.encode(checkpoint))
    stream = b'%sM 040000 %s ""\n\ndone\n' % (header, captured.tree.encode())
    git.run(store.path, "fast-import", "--quiet", "--done", stdin=stream)
    return checkpoint
