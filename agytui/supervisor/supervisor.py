"""Wires the watcher, the follower and the ledger together. Key presses arrive as calls on it."""

import asyncio
from contextlib import aclosing, suppress
from pathlib import Path

from agytui.accounts.pool import account_of, load_accounts
from agytui.accounts.readings import readings_dir
from agytui.agy.connect import plan_connect
from agytui.agy.settings import Change
from agytui.conversations import folders
from agytui.conversations.database import Signature, signature
from agytui.conversations.watcher import watch
from agytui.ledger.scan import scan_file
from agytui.paths import private_dir
from agytui.supervisor.bookkeeper import Bookkeeper
from agytui.supervisor.events import Emit, Found
from agytui.supervisor.follower import Follower

_CANDIDATES = 40


class Supervisor:
    def __init__(self, emit: Emit) -> None:
        self.accounts = load_accounts()
        self.follower = Follower(emit)
        self._emit = emit
        self._books = Bookkeeper(emit, lambda: self.accounts, self.follower)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            for work in (self.follower.run(), self._books.run(), self._watch()):
                tasks.create_task(work)

    def follow_next(self, step: int = 1) -> bool:
        """Move among the live conversations, or among the recent ones if no other is live. False if there is none."""
        current, live = self.follower.path, list(self._books.survey.live)
        paths = live if set(live) - {current} else [entry.path for entry in self._books.recent]
        if not set(paths) - {current}:
            return False
        self.follower.follow(paths[(paths.index(current) + step) % len(paths) if current in paths else 0], picked=True)
        self._books.note()
        return True

    def connection_changes(self) -> list[Change]:
        return [change for account in self.accounts if (change := plan_connect(account.gemini_dir)).needed]

    async def _watch(self) -> None:
        known: dict[str, Signature | None] | None = None
        async with aclosing(watch(self._folders)) as batches:
            async for paths in batches:
                if paths is None or known is None:
                    files = await asyncio.to_thread(self._files)
                    if known is None:
                        known = dict(files)
                        await self._start(files)
                    paths = {*files, *known}
                    self._books.rescan()
                # Our own reads raise file events too, but leave the signatures alone.
                seen = {path: signature(path) for path in paths if path.endswith(".db")}
                changed = {path for path in seen if seen[path] != known.get(path) and account_of(path, self.accounts)}
                known |= seen
                if self.follower.path in changed:
                    self.follower.touch()
                if changed or len(seen) < len(paths):
                    self._books.note(changed)

    async def _start(self, files: dict[str, Signature]) -> None:
        roots = tuple(str(root) for account in self.accounts for root in folders.roots(account.gemini_dir))
        self._emit(Found(roots, len(files), _is_first_start()))
        for path in sorted(files, key=lambda path: -files[path].modified)[:_CANDIDATES]:
            self.follower.consider(await asyncio.to_thread(scan_file, path))
            if self.follower.path:
                break

    def _files(self) -> dict[str, Signature]:
        return {
            path: current
            for account in self.accounts
            for path, current in folders.conversation_files(account.gemini_dir).items()
        }

    def _folders(self) -> set[Path]:
        watched = {folder for account in self.accounts for folder in folders.folders_to_watch(account.gemini_dir)}
        with suppress(OSError):  # the survey names the cause
            watched.add(readings_dir())
        return watched


def _is_first_start() -> bool:
    try:
        (private_dir() / "welcomed").touch(mode=0o600, exist_ok=False)
    except OSError:
        return False
    return True
