"""Starts agy, and stops it with everything that it started."""

import asyncio
import os
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from agytui.agy.family import MARK, Family, new_mark
from agytui.agy.hook_call import DRIVEN
from agytui.errors import Problem
from agytui.paths import draft_of, private_dir
from agytui.system import processes
from agytui.text import clean

LINE_LIMIT = 64 * 2**20
TOO_LONG = f"agy sent a line over the limit of {LINE_LIMIT >> 20} MiB"
QUICK_SECONDS = 45
_GRACE_SECONDS = 3
_KEPT_BYTES = 2**18
_NO_UPDATER = {"AGY_CLI_DISABLE_AUTO_UPDATE": "true"}
"""It replaces the program in place, and we end whatever agy starts."""

Version = tuple[int, ...]
_versions: dict[tuple[str, int], Version] = {}


@dataclass(frozen=True)
class Launch:
    """How to start agy as one account."""

    program: str
    version: Version
    gemini_dir: Path
    flags: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict, repr=False)

    def command(self, arguments: tuple[str, ...], log: Path | None = None) -> list[str]:
        """Flags go before a subcommand, except that `acp` has its own of the same names."""
        flags = [*self.flags, f"--log-file={log}"] if log else self.flags
        return [self.program, *arguments, *flags] if arguments[:1] == ("acp",) else [self.program, *flags, *arguments]


class Finished(NamedTuple):
    code: int | None
    """None if it was stopped for taking too long."""
    stdout: str
    stderr: str
    log: str


def find_program() -> str:
    named = os.environ.get("AGYTUI_AGY")
    if not named:
        found = processes.find("agy") or processes.find("agy", str(Path.home() / ".local" / "bin"))
    elif os.path.dirname(named):
        found = shutil.which(os.path.expanduser(named))
    else:
        found = processes.find(named)
    if not found:
        where = f"AGYTUI_AGY names {named}, which cannot be run" if named else "agy is not on the PATH"
        raise Problem(f"{where}. Install the Antigravity CLI, or set AGYTUI_AGY to its program.")
    return os.path.abspath(found)


async def version_of(program: str, env: Mapping[str, str]) -> Version:
    """Asked again when the program changes: agy replaces itself almost daily."""
    key = program, os.stat(program).st_mtime_ns
    if key not in _versions:
        done = await run_quickly(Launch(program, (), Path(), env=env), "--version", logged=False)
        if not (found := re.fullmatch(r"v?(\d+)\.(\d+)\.(\d+)\S*", done.stdout.strip())):
            raise Problem(f"`{program} --version` did not print a version, so this may not be agy. Set AGYTUI_AGY.")
        _versions[key] = tuple(map(int, found.groups()))
    return _versions[key]


def new_log() -> Path:
    """Only a run's log tells a sign-out from a network fault. Whoever asks for one deletes it."""
    return draft_of(private_dir("logs") / "log")


def read_log(path: Path | None, start: int = 0) -> str:
    with suppress(OSError):
        if path:
            with open(path, "rb") as file:
                file.seek(start)
                head = file.read(_KEPT_BYTES)
                file.seek(max(file.tell(), os.fstat(file.fileno()).st_size - _KEPT_BYTES))
                return clean(head + file.read())
    return ""


class Process:
    """A running agy on pipes, in a session of its own so that the terminal's signals reach only us."""

    def __init__(self, process: asyncio.subprocess.Process, mark: str, log: Path | None) -> None:
        assert process.stdin and process.stdout and process.stderr
        self.stdin, self.stdout = process.stdin, process.stdout
        self._process = process
        self._log_file = log
        self._last_log = ""
        self._stderr = b""
        self._draining = asyncio.create_task(self._drain(process.stderr))
        self.family = Family.founded(mark, process.pid)
        self.was_ended = False
        """We signalled it, so its exit code tells nothing."""
        self._stopping: asyncio.Task[None] | None = None

    @classmethod
    async def start(cls, launch: Launch, *arguments: str, cwd: Path, logged: bool = True) -> "Process":
        mark, pipe = new_mark(), asyncio.subprocess.PIPE
        log = new_log() if logged else None
        try:
            process = await asyncio.create_subprocess_exec(
                *launch.command(arguments, log),
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=cwd,
                env={**launch.env, **_NO_UPDATER, MARK: mark, DRIVEN: "1"},
                limit=LINE_LIMIT,
                **processes.APART,
            )
        except OSError as error:
            raise Problem(f"Cannot start agy: {error.filename or launch.program}: {error.strerror}") from error
        return cls(process, mark, log)

    @property
    def code(self) -> int | None:
        return self._process.returncode

    @property
    def stderr(self) -> str:
        return clean(self._stderr)

    def log(self, start: int = 0) -> str:
        return read_log(self._log_file, start) or self._last_log

    def log_size(self) -> int:
        return self._log_file.stat().st_size if self._log_file and self._log_file.exists() else 0

    async def stop(self, patience: float = 0) -> None:
        """Close its input, wait `patience` seconds at most, then SIGTERM, then SIGKILL. It outlasts a cancel."""
        self._stopping = self._stopping or asyncio.create_task(self._stop(patience))
        await asyncio.shield(self._stopping)

    async def _stop(self, patience: float) -> None:
        self.family.note()
        self.stdin.close()
        await self._until_exit(patience)
        self.was_ended = self.code is None
        if self.code != 0:
            self.family.note_strays(sudden=(self.code or 0) < 0 or b"panic:" in self._stderr)
        for kill in (False, True):
            self.family.signal(kill=kill)
            await self._until_exit(_GRACE_SECONDS)
        self.family.forget()
        await asyncio.wait([self._draining], timeout=0.2)
        self._draining.cancel()
        self._process._transport.close()  # type: ignore[attr-defined]  # output that nobody read keeps its pipe open
        if self._log_file:
            self._last_log = self.log()
            self._log_file.unlink(missing_ok=True)

    async def _until_exit(self, seconds: float) -> None:
        """Not `wait()`, which also waits for any child that has inherited the pipes."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self.code is None:
                    await asyncio.sleep(0.01)

    async def _drain(self, stream: asyncio.StreamReader) -> None:
        while chunk := await stream.read(_KEPT_BYTES):
            self._stderr = (self._stderr + chunk)[-_KEPT_BYTES:]


async def run_quickly(launch: Launch, *arguments: str, logged: bool = True) -> Finished:
    """A command that takes no input, run outside any workspace."""
    process = await Process.start(launch, *arguments, cwd=private_dir("logs"), logged=logged)
    process.stdin.close()
    output: bytes | None = None
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(process.stdout.readexactly(LINE_LIMIT + 1), QUICK_SECONDS)
            raise Problem(TOO_LONG)
    except asyncio.IncompleteReadError as ended:
        output = ended.partial
    finally:
        await process.stop(0 if output is None else _GRACE_SECONDS)
    return Finished(None if output is None else process.code, clean(output or b""), process.stderr, process.log())
