"""Lines from stdin, and the signals that stop the program, for the event loop."""

import asyncio
import signal
import threading
from collections.abc import AsyncIterator, Coroutine
from contextlib import suppress
from typing import Any

from agytui.system import processes


class Stdin:
    """Read by a thread, because stdin can be a file or /dev/null, which the loop cannot watch."""

    def __init__(self) -> None:
        self._lines: asyncio.Queue[str] = asyncio.Queue()
        threading.Thread(target=self._pump, args=(asyncio.get_running_loop(),), daemon=True).start()

    def _pump(self, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(RuntimeError):  # the loop has closed
            with suppress(OSError), open(0, encoding="utf-8", errors="replace", closefd=False) as stream:
                for line in stream:
                    loop.call_soon_threadsafe(self._lines.put_nowait, line)
            loop.call_soon_threadsafe(self._lines.put_nowait, "")

    async def line(self) -> str:
        """Empty at the end."""
        if not (line := await self._lines.get()):
            self._lines.put_nowait(line)
        return line

    async def __aiter__(self) -> AsyncIterator[str]:
        while line := await self.line():
            yield line


async def interrupted(work: Coroutine[Any, Any, None]) -> bool:
    """Run `work` until it ends or a signal asks the program to stop. True for the signal."""
    task = asyncio.create_task(work)
    for number in (signal.SIGINT, *processes.STOP_SIGNALS):
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    with suppress(asyncio.CancelledError):
        await task
    return task.cancelled()
