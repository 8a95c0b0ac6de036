"""Lets a loop sleep until there is news or its time is up."""

import asyncio
from contextlib import suppress


class Wake:
    def __init__(self) -> None:
        self._news = asyncio.Event()

    def set(self) -> None:
        self._news.set()

    async def wait(self, seconds: float | None = None) -> bool:
        """Whether news has come since the last wait. With no `seconds`, only news ends it."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._news.wait()
        woken = self._news.is_set()
        self._news.clear()
        return woken
