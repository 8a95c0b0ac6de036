"""Holds the checkpoints to their caps on number, age and size."""

import time
from contextlib import suppress
from pathlib import Path

import msgspec

from agytui import formats
from agytui.config.schema import Checkpoints
from agytui.continuity.checkpoints import git
from agytui.continuity.checkpoints.model import Checkpoint, Journal
from agytui.continuity.checkpoints.scanning import MEGABYTE
from agytui.continuity.checkpoints.store import REFS, Store
from agytui.system import files, locks

MOST = 500
ALWAYS_KEPT = 3
"""The newest are spared by the cap on age."""
_MOST_PACKS = 100


def expired(checkpoints: list[Checkpoint], limits: Checkpoints, now: float) -> list[Checkpoint]:
    oldest = now - limits.keep_days * formats.DAY
    return [each for n, each in enumerate(checkpoints) if n >= MOST or (n >= ALWAYS_KEPT and each.at < oldest)]


def tidy(store: Store, limits: Checkpoints, checkpoints: list[Checkpoint], newest_tree: str) -> None:
    """The caller holds the lock. What the latest restore needs for its undo is always kept."""
    journal = store.journal()
    spared = {checkpoints[0].id, journal.saved if journal else ""}
    needed = {newest_tree, *(journal.plan.blobs if journal else ())}

    def drop(unwanted: list[Checkpoint]) -> bool:
        ids = {checkpoint.id for checkpoint in unwanted} - spared
        if ids:
            git.run(store.path, "update-ref", "--stdin", stdin="".join(f"delete {REFS}/{id}\n" for id in ids).encode())
            checkpoints[:] = [checkpoint for checkpoint in checkpoints if checkpoint.id not in ids]
        return bool(ids)

    def too_large() -> bool:
        return sum(pack.stat().st_size for pack in _packs(store)) > limits.max_store_mb * MEGABYTE

    now = _proven_time(store, checkpoints)
    drop(expired(checkpoints, limits, now))
    if len(_packs(store)) > _MOST_PACKS or too_large():
        _repack(store, checkpoints, needed)
    while too_large() and drop([each for each in checkpoints if each.id not in spared][len(checkpoints) // 2 - 1 :]):
        _repack(store, checkpoints, needed)
    _sweep(store, now - limits.keep_days * formats.DAY)


def _proven_time(store: Store, checkpoints: list[Checkpoint]) -> float:
    """The latest save that is a day old. Ages count from there, so a clock that is wrong for less drops nothing."""
    saves = (*(each.at for each in checkpoints), *(other.stat().st_mtime for other in store.path.parent.glob("*.git")))
    yesterday = time.time() - formats.DAY
    return max((at for at in saves if at < yesterday), default=0)


def _packs(store: Store) -> list[Path]:
    return list((store.path / "objects" / "pack").glob("pack-*.pack"))


def _repack(store: Store, checkpoints: list[Checkpoint], needed: set[str]) -> None:
    """git only adds a pack. The old ones are removed here, so a git that outlives a killed agytui does no harm."""
    tips = "".join(f"{tip}\n" for tip in (*(f"{REFS}/{each.id}" for each in checkpoints), *needed)).encode()
    new = git.run(store.path, "pack-objects", "-q", "--revs", "objects/pack/pack", stdin=tips).decode().split()
    for pack in _packs(store):
        if pack.stem.removeprefix("pack-") not in new:
            for suffix in (".idx", ".rev", ".pack"):
                files.remove(pack.with_suffix(suffix))


def _sweep(store: Store, oldest: float) -> None:
    """Remove the repositories of other workspaces in which nothing has been saved since then."""
    for other in store.path.parent.glob("*.git"):
        lock = other.with_suffix(".lock")
        if other != store.path and other.stat().st_mtime < oldest and not locks.is_held(lock):
            with locks.exclusive(lock):
                if other.stat().st_mtime < oldest and not _is_interrupted(other):
                    other.rename(other.with_suffix(".gone"))
    for gone in store.path.parent.glob("*.gone"):
        files.remove_tree(gone)


def _is_interrupted(repository: Path) -> bool:
    """Then it may have the only copy of some files."""
    with suppress(FileNotFoundError, msgspec.DecodeError):
        return not msgspec.msgpack.decode((repository / "journal").read_bytes(), type=Journal).done
    return False
