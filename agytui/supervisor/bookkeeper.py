"""Keeps the ledger current while the dashboard is open, and reports what it holds."""

import asyncio
import os
import time
from collections.abc import Callable, Iterable
from functools import partial

from agytui import formats
from agytui.accounts.pool import Pool, account_of
from agytui.accounts.standing import Facts
from agytui.agy.connect import is_connected
from agytui.conversations import database
from agytui.errors import Problem
from agytui.ledger import indexer, queries, texts
from agytui.ledger.scan import Scan
from agytui.ledger.store import ledgers_set_aside, once_more_if_damaged, open_ledger, set_aside_notice
from agytui.supervisor.backfill import backfill
from agytui.supervisor.events import Emit, Indexing, Surveyed, notice
from agytui.supervisor.follower import Follower
from agytui.supervisor.wake import Wake
from agytui.text import clean

_REST = 0.25
_FEW = 8
_RECENT = 30
_LIVE_SECONDS = 5 * formats.MINUTE


class Bookkeeper:
    def __init__(self, emit: Emit, pool: Callable[[], Pool], follower: Follower) -> None:
        self.survey = Surveyed()
        self.pool_problem = ""
        self.recent: list[queries.Entry] = []
        self._emit = emit
        self._pool = pool
        self._follower = follower
        self._changed: set[str] = set()
        self._due = Wake()
        self._backlog = Wake()
        self._trouble = ""
        self._set_aside = ledgers_set_aside()

    def note(self, paths: Iterable[str] = ()) -> None:
        """These conversation files have changed, or something else that the survey covers."""
        self._changed.update(paths)
        self._due.set()

    def rescan(self) -> None:
        self._backlog.set()

    async def run(self) -> None:
        await asyncio.gather(self._keep_up(), self._catch_up())

    async def _keep_up(self) -> None:
        while True:
            await self._due.wait()
            await self._follower.opened.wait()
            paths, self._changed = self._changed, set()
            started = time.monotonic()
            scans, gone = await asyncio.to_thread(_scan_newest, paths, self._follower.scanner())
            if len(paths) > _FEW or gone:
                self.rescan()
            for scan in scans:
                self._follower.consider(scan)
            survey = await asyncio.to_thread(self._record, scans, gone)
            for path in ledgers_set_aside() - self._set_aside:  # by this agytui or another
                self._set_aside.add(path)
                self._emit(notice("warn", set_aside_notice(formats.short_path(path))))
                self.rescan()
            if survey != self.survey:
                self.survey = survey
                self._emit(survey)
            if unsettled := [scan.path for scan in scans if not scan.settled]:
                self.note(unsettled)
            # A long conversation takes a while to scan, and is written many times a second.
            await asyncio.sleep(max(_REST, 10 * min(time.monotonic() - started, _REST)))

    async def _catch_up(self) -> None:
        while True:
            await self._backlog.wait()
            await self._follower.opened.wait()
            try:
                index = partial(self._index_if_few, self._follower.scanner())
                if waiting := await asyncio.to_thread(once_more_if_damaged, index):
                    self._emit(Indexing(0, waiting))
                    await backfill(lambda done, total: self._emit(Indexing(done, total)))
                await asyncio.to_thread(texts.forget_deleted)
                self._trouble = ""
            except Problem as problem:
                self._trouble = str(problem)
            self._emit(Indexing(0, 0))
            self.note()

    def _index_if_few(self, scan: Callable[[str], Scan]) -> int:
        """Gives the number of files that still wait."""
        with open_ledger() as db:
            files = indexer.changed_files(db, self._pool().accounts)
            if len(files) > _FEW:
                return len(files)
            indexer.store(db, [scan(path) for path in files], files)
            return 0

    def _record(self, scans: list[Scan], gone: list[str]) -> Surveyed:
        now, pool, followed = time.time(), self._pool(), self._follower.conversation
        accounts = pool.listed
        connected, problems = False, [self._trouble, self.pool_problem]
        try:
            connected = all(is_connected(account.gemini_dir) for account in accounts)
        except Problem as problem:
            problems.append(str(problem))
        owners = {scan.path: owner.id for scan in scans if (owner := account_of(scan.path, pool.accounts))}
        try:
            with open_ledger() as db:
                indexer.store(db, [scan for scan in scans if scan.path in owners], owners)
                indexer.forget(db, gone)
                self.recent = queries.recent(db, _RECENT)
                problems += (f"{why} · skipped {formats.short_path(path)}" for path, why in queries.skipped(db))
                facts = tuple(queries.account_facts(db, account, now) for account in accounts)
                subagents = queries.subagent_usage(db, followed.id) if followed else Surveyed().subagents
        except Problem as problem:
            problems.append(str(problem))
            facts, subagents = tuple(map(Facts.without_ledger, accounts)), Surveyed().subagents
        live = tuple(sorted(entry.path for entry in self.recent if _is_live(entry, now)))
        return Surveyed(
            facts, pool, connected, live, subagents, tuple(dict.fromkeys(map(clean, filter(None, problems))))
        )


def _scan_newest(paths: set[str], scan: Callable[[str], Scan]) -> tuple[list[Scan], list[str]]:
    """Scans of the few newest files, oldest first, and the paths that are gone."""
    signatures = {path: database.signature(path) for path in paths}
    by_age = sorted((signature.modified, path) for path, signature in signatures.items() if signature)
    return [scan(path) for _, path in by_age[-_FEW:]], [path for path in paths if not signatures[path]]


def _is_live(entry: queries.Entry, now: float) -> bool:
    just_written = now - entry.active_at < _LIVE_SECONDS and os.path.exists(f"{entry.path}-wal")
    return just_written or bool(database.has_writer(entry.path))
