"""Runs a program in a real pseudo-terminal and keeps its screen."""

import asyncio
import fcntl
import os
import pty
import struct
import subprocess
import termios
import time

import pyte


class Terminal:
    def __init__(self, *command, size=(120, 40), env=None, cwd=None):
        self.raw = b""
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        inherited = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            cwd=cwd,
            env={**inherited, "TERM": "xterm-256color", **(env or {})},
            start_new_session=True,
        )
        os.close(slave)
        self._drawn = asyncio.Event()
        self._fed = 0
        asyncio.get_running_loop().add_reader(self._master, self._read)

    def _read(self):
        try:
            self.raw += os.read(self._master, 1 << 16)
        except OSError:
            asyncio.get_running_loop().remove_reader(self._master)
        self._drawn.set()

    @property
    def text(self):
        self._stream.feed(self.raw[self._fed :])
        self._fed = len(self.raw)
        return "\n".join("".join(row[x].data for x in range(self.screen.columns)) for row in self._rows())

    def _rows(self):
        return (self.screen.buffer[y] for y in range(self.screen.lines))

    async def until(self, condition, seconds=40):
        try:
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._drawn.wait()
                    self._drawn.clear()
        except TimeoutError:
            raise AssertionError(f"still waiting, with this on the screen:\n{self.text}") from None

    async def shows(self, *parts, seconds=40):
        await self.until(lambda: all(part in self.text for part in parts), seconds)

    def press(self, keys):
        os.write(self._master, keys.encode())

    async def quit(self, key="q"):
        self.press(key)
        return await asyncio.to_thread(self.process.wait, 20)

    def vanish(self):
        """As when its window is closed."""
        asyncio.get_running_loop().remove_reader(self._master)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), self._master, inheritable=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        asyncio.get_running_loop().remove_reader(self._master)
        os.close(self._master)
