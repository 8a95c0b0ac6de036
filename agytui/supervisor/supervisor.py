"""Wires the watcher, the follower and the ledger together. Key presses arrive as calls on it."""

import asyncio
import time
from contextlib import aclosing, suppress
from pathlib import Path

from msgspec.structs import replace

from agytui.accounts.pool import Account, Pool, account_of, load_pool
from agytui.accounts.readings import readings_dir
from agytui.accounts.secrets import mask_secrets
from agytui.accounts.sign_in import note_outcome
from agytui.agy.outcomes import HALTING, classify
from agytui.conversations import folders
from agytui.conversations.database import Signature, signature
from agytui.conversations.model import Failure
from agytui.conversations.watcher import watch
from agytui.errors import Problem
from agytui.ledger.scan import scan_file
from agytui.paths import private_dir
from agytui.supervisor.bookkeeper import Bookkeeper
from agytui.supervisor.driving.driver import Driver
from agytui.supervisor.driving.link import Person
from agytui.supervisor.events import Driving, Emit, Event, Found, Phase, Viewed
from agytui.supervisor.follower import Follower
from agytui.supervisor.leftovers import clear_leftovers
from agytui.supervisor.parked_watch import ParkedWatch
from agytui.supervisor.quota_refresher import QuotaRefresher

_CANDIDATES = 40
_KEYRING_SECONDS = 5


class Supervisor:
    def __init__(self, emit: Emit, workspace: Path, person: Person) -> None:
        self.follower = Follower(self._from_follower)
        self.quota = QuotaRefresher(emit)
        self.parked = ParkedWatch(emit, lambda: self.driver.seat.settings_changed())
        self.driver = Driver(self._from_driver, workspace, person)
        self._emit = emit
        self._pool = Pool()
        self._books = Bookkeeper(emit, lambda: self._pool, self.follower)
        self._phase: Phase = "idle"
        self._judged_until = time.time()

    @property
    def accounts(self) -> list[Account]:
        return self._pool.accounts

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                for work in (
                    self.follower.run(),
                    self._books.run(),
                    self._watch(),
                    self.quota.run(),
                    self.parked.run(),
                ):
                    tasks.create_task(work)
                await asyncio.to_thread(clear_leftovers, self.driver.link.workspace)
        finally:
            await self.driver.close()

    def _from_follower(self, event: Event) -> None:
        """A suspension that plain agy meets stops agytui too. One from before the start may since have been settled."""
        if isinstance(event, Viewed):
            steps, account = event.conversation.steps, account_of(event.conversation.path, self.accounts)
            if account and steps and isinstance(last := steps[-1], Failure) and last.at > self._judged_until:
                self._judged_until, outcome = last.at, classify(last.details)
                if outcome.kind in HALTING:
                    with suppress(Problem):
                        note_outcome(account, outcome)
        self._emit(event)

    def _from_driver(self, event: Event) -> None:
        if isinstance(event, Driving):
            began = event.phase == "working" and self._phase in ("idle", "starting", "paused")
            moved = event.path != self.follower.driven and self.follower.path == self.follower.driven
            self.follower.driven, self.follower.driving = event.path, event.phase != "idle"
            if event.path and (began or moved):
                self.follower.follow(event.path, picked=True)
            if event.phase != self._phase:
                self.quota.turn_running(event.phase not in ("idle", "paused"), self._pool.current)
                self._books.note()
                self.parked.reconsider()
            self._phase, event = event.phase, replace(event, waiting=tuple(self.parked.tasks))
        self._emit(event)

    def hold(self, held: bool) -> None:
        """The person has scrolled up, or is back at the end."""
        self.follower.held = held
        self.follower.touch()

    def follow_next(self, step: int = 1) -> bool:
        """Move among the live conversations, or among the recent ones if no other is live. False if there is none."""
        current, live = self.follower.path, list(self._books.survey.live)
        paths = live if set(live) - {current} else [entry.path for entry in self._books.recent]
        if not set(paths) - {current}:
            return False
        self.follower.follow(paths[(paths.index(current) + step) % len(paths) if current in paths else 0], picked=True)
        self._books.note()
        return True

    async def _watch(self) -> None:
        known: dict[str, Signature | None] | None = None
        async with aclosing(watch(self._folders)) as batches:
            async for paths in batches:
                if paths is None or any(path.endswith(".toml") for path in paths):
                    await asyncio.to_thread(self._reload_pool)
                    self.quota.reconsider()
                    self.driver.seat.settings_changed()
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

    def _reload_pool(self) -> None:
        """If it cannot be read, the last good one stays."""
        try:
            self._pool, self._books.pool_problem = load_pool(), ""
        except Problem as problem:
            self._books.pool_problem = str(problem)
        mask_secrets(self.accounts, _KEYRING_SECONDS)

    def _files(self) -> dict[str, Signature]:
        return {
            path: current
            for account in self.accounts
            for path, current in folders.conversation_files(account.gemini_dir).items()
        }

    def _folders(self) -> set[Path]:
        watched = {folder for account in self.accounts for folder in folders.folders_to_watch(account.gemini_dir)}
        with suppress(OSError):  # the survey names the cause
            watched |= {readings_dir(), private_dir("accounts")}
        return watched


def _is_first_start() -> bool:
    try:
        (private_dir() / "welcomed").touch(mode=0o600, exist_ok=False)
    except OSError:
        return False
    return True
