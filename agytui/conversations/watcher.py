"""Reports which files change in a set of folders that can itself change."""

import asyncio
import os
import threading
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from pathlib import Path

import watchfiles

from agytui.conversations.sweep import Sweep
from agytui.system import files

_RESTART_SECONDS = 0.5
_STEP_MS = 50  # it wakes this often even when nothing changes
_DEBOUNCE_MS = 40
_SWEEP_MS, _QUIET_MS = 250, 5000
_FILES = (".db", ".db-wal", ".json")
_FOLDER_LISTS = ".toml"


async def watch(folders: Callable[[], set[Path]]) -> AsyncGenerator[set[str] | None, None]:
    """Yield the paths that changed, with a -wal given as its database.

    None means that watching has started afresh, so that anything may have changed before. `folders` is asked again
    whenever a folder comes or goes, and every few seconds, since one that is moved away or cannot be made yet raises
    no event. Nothing is watched recursively: `brain/` alone can hold thousands of folders.
    """
    polling = False
    while True:
        watched, stop = _resolved(folders()), threading.Event()
        # watchfiles' own polling compares whole seconds, and so misses a second write within one.
        sweep = Sweep(watched) if polling or not files.REPORTS_EVERY_WRITE else None
        events = watchfiles.awatch(
            *watched,
            watch_filter=lambda _, path: not path.endswith("-shm"),
            step=_STEP_MS,
            debounce=_DEBOUNCE_MS,
            stop_event=stop,
            recursive=False,
            force_polling=polling or None,
            rust_timeout=_SWEEP_MS if sweep else _QUIET_MS,
            ignore_permission_denied=True,
            yield_on_timeout=True,
        )
        upcoming = asyncio.ensure_future(anext(events))
        async with aclosing(events):
            try:
                await asyncio.sleep(0)  # lets it set up its watches
                yield None
                same = _resolved(folders()) == watched
                while same:
                    changes = await asyncio.shield(upcoming)  # its thread ends only on `stop`, or its timeout
                    paths = {path for _, path in changes}
                    # A folder that was deleted has lost its watch, even if it is back by now.
                    if any(change == watchfiles.Change.deleted and Path(path) in watched for change, path in changes):
                        break
                    upcoming = asyncio.ensure_future(anext(events))
                    known = {path for path in paths if path.endswith((*_FILES, _FOLDER_LISTS))}
                    known = {_as_given(path, watched).removesuffix("-wal") for path in known}
                    if sweep:
                        known |= await asyncio.to_thread(sweep.changed, known)
                    if known:
                        yield known
                    only_files = bool(paths) and all(path.endswith(_FILES) for path in paths)
                    same = only_files or _resolved(folders()) == watched
            except* (FileNotFoundError, RuntimeError):  # a folder has gone, or a file's name is not UTF-8
                await asyncio.sleep(_RESTART_SECONDS)
            except* OSError:  # the system has no file watches left
                polling = True
                await asyncio.sleep(_RESTART_SECONDS)
            finally:
                stop.set()
                upcoming.cancel()
                await asyncio.gather(upcoming, return_exceptions=True)


def _resolved(folders: set[Path]) -> dict[Path, tuple[str, int]]:
    """Each one's real path and inode."""
    found = {}
    for folder in folders:
        with suppress(OSError):
            found[folder] = os.path.realpath(folder), folder.stat().st_ino
    return found


def _as_given(path: str, watched: dict[Path, tuple[str, int]]) -> str:
    """macOS reports paths with their links resolved."""
    parent, name = os.path.split(path)
    return next((str(folder / name) for folder, (real, _) in watched.items() if real == parent), path)
