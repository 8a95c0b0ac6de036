"""Times what a program writes to a 120x40 pseudo-terminal."""

import asyncio
import fcntl
import json
import os
import signal
import statistics
import struct
import termios
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import psutil

from tests.rig.terminal import Terminal

PROGRAMS = Path(__file__).parent / "programs"
_KEPT_BYTES = 1 << 18


class Probe(Terminal):
    def __init__(self, *command, **options):
        super().__init__(*command, **options)
        self.usage = psutil.Process(self.process.pid)
        self._expected = {}
        self._end = b""

    def _read(self):
        try:
            data = os.read(self._master, 1 << 16)
        except OSError:
            return asyncio.get_running_loop().remove_reader(self._master)
        now, recent = time.perf_counter(), self._end + data
        for marker in [marker for marker in self._expected if marker in recent]:
            since, seen = self._expected.pop(marker)
            if not seen.done():
                seen.set_result(now - since)
        self._end = recent[-32:]
        self.raw = (self.raw + data)[-_KEPT_BYTES:]
        return None

    def expect(self, marker, since=None):
        """A future for the seconds from now until this text is next written."""
        seen, self._end = asyncio.get_running_loop().create_future(), b""
        self._expected[marker.encode()] = since or time.perf_counter(), seen
        return seen

    async def wait(self, *expected, seconds=120):
        try:
            return await asyncio.wait_for(asyncio.gather(*expected), seconds)
        except TimeoutError:
            raise AssertionError(f"no {list(self._expected)[:5]} came, with this on the screen:\n{self.text}") from None

    async def starts_with(self, marker):
        """The seconds from the start of the process."""
        return (await self.wait(self.expect(marker, self.started)))[0]

    async def after(self, keys, marker):
        seen = self.expect(marker)
        self.press(keys)
        return (await self.wait(seen))[0]

    async def settle(self):
        """Until it has no child at work and uses next to no CPU."""
        while True:
            before = self.cpu
            await asyncio.sleep(0.5)
            if self.cpu - before < 0.1:
                return

    def resize(self, columns, rows=40):
        fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))
        self.process.send_signal(signal.SIGWINCH)

    @property
    def cpu(self):
        """Seconds, with those of its children, living or not."""
        seconds = 0
        for process in (self.usage, *self.usage.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                seconds += sum(process.cpu_times()[:4])
        return seconds

    @property
    def memory(self):
        return self.usage.memory_info().rss

    def observed(self, kind, since):
        """What programs/observed.py has logged since that time on the monotonic clock."""
        entries = map(json.loads, Path(self.process.args[2]).read_text().split("\n")[:-1])
        return [value for name, at, value in entries if name == kind and at >= since]


@asynccontextmanager
async def running(bench, home, *command, observed=False):
    """A Python program and its arguments, or else the installed dashboard."""
    command = (bench.python, *command) if command else (bench.agytui,)
    if observed:
        (home / "observed.log").unlink(missing_ok=True)
        command = bench.python, PROGRAMS / "observed.py", home / "observed.log", *(command[1:] or command)
    (workspace := home / "shop").mkdir(exist_ok=True)
    with Probe(*command, env=bench.env(home), cwd=workspace) as probe:
        try:
            yield probe
        finally:
            with suppress(psutil.Error):
                for child in probe.usage.children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        child.kill()


def p95(values):
    return statistics.quantiles(values, n=20, method="inclusive")[-1]
