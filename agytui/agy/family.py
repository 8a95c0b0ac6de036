"""The processes that one agy has started. They are written down, so that even a killed agytui leaves none for long."""

import os
import re
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from agytui import records
from agytui.paths import data_dir
from agytui.system import processes

MARK = "AGYTUI_RUN"
"""The variable that every member inherits."""
_AGY = re.compile("agy|antigravity", re.IGNORECASE)
_START_ERROR = 1.5
"""Seconds by which a process's reported start can be off."""
_Name = tuple[int, float]


class Family:
    def __init__(self, mark: str, leader: int, members: set[psutil.Process]) -> None:
        self._mark = mark
        self._leader = leader
        self._members = members
        self._written: set[psutil.Process] = set()
        self._seen_whole_at = time.time()
        self._forgotten = False
        self._one_at_a_time = threading.Lock()  # a turn takes notes from another thread

    @classmethod
    def founded(cls, mark: str, leader: int) -> "Family":
        family = cls(mark, leader, set())
        with suppress(psutil.Error):
            family._members.add(psutil.Process(leader))
        family._write()
        return family

    def note(self) -> None:
        """Commands run in process groups of their own, and are nobody's children once agy has died."""
        with self._one_at_a_time:
            living, now = {member for member in self._members if member.is_running()}, time.time()
            for member in list(living):
                with suppress(psutil.Error):
                    if member.pid == self._leader or member.parent() not in living:
                        living.update(member.children(recursive=True))
                    if member.pid == self._leader and member.status() != psutil.STATUS_ZOMBIE:
                        self._seen_whole_at = now
            self._members = living
            self._write()

    def note_strays(self, *, sudden: bool) -> None:
        """After a death: those that began since the last look. A daemon has left the session on purpose, and stays.

        A command can have a session of its own too, so after a `sudden` death the newest go whatever their session.
        """
        since = self._seen_whole_at - _START_ERROR
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                near = processes.session_of(process.pid) == self._leader or (sudden and process.create_time() >= since)
                if near and process.environ().get(MARK) == self._mark:
                    with self._one_at_a_time:
                        self._members = self._members | {process}
        self.note()

    def outsider_writes(self, path: Path) -> bool:
        """Whether an agy of another family has this file open. Our own holds the presence lock, so that cannot tell."""
        self.note()
        real = os.path.realpath(path)
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                ours = process in self._members or process.pid == os.getpid()
                files = process.open_files() if not ours and _AGY.search(" ".join(process.cmdline()[:4])) else []
                if any(file.path == real and getattr(file, "mode", "") != "r" for file in files):  # Linux has modes
                    return True
        return False

    def signal(self, *, kill: bool) -> None:
        for member in self._members:
            with suppress(psutil.Error):
                member.kill() if kill else member.terminate()

    def forget(self) -> None:
        with self._one_at_a_time, suppress(OSError):
            self._forgotten = True
            (_folder() / f"{self._mark}.json").unlink()

    def _write(self) -> None:
        if self._members != self._written and not self._forgotten:
            self._written = set(self._members)
            with suppress(OSError, psutil.Error):
                record = _name(psutil.Process()), self._leader, [_name(member) for member in self._written]
                records.save(_folder() / f"{self._mark}.json", record)


def end_leftovers() -> None:
    """End what an agytui that was killed had started."""
    for path in _folder().glob("*.json"):
        record = records.load(path, tuple[_Name, int, list[_Name]])
        if record and _find(*record[0]) is None:
            with suppress(OSError):  # another agytui was first
                _, leader, members = record
                family = Family(path.stem, leader, {found for member in members if (found := _find(*member))})
                family._written, family._seen_whole_at = set(family._members), path.stat().st_mtime
                family.note_strays(sudden=True)
                family.signal(kill=True)
                family.forget()


def new_mark() -> str:
    return os.urandom(6).hex()


def _folder() -> Path:
    return data_dir() / "running"


def _name(process: psutil.Process) -> _Name:
    """An id is used again, so the start counts too: from the boot, which a change of the clock does not move."""
    return process.pid, round(process.create_time() - psutil.boot_time(), 2)


def _find(pid: int, started: float) -> psutil.Process | None:
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if abs(_name(process)[1] - started) < _START_ERROR and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None
