"""Keys that are typed ahead wait for the screen that they are meant for."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from textual import events
from textual.app import App
from textual.worker import Worker

_PATIENCE = 3
_POLL = 0.01


class KeyGate:
    """A screen takes a moment to load. Without this, the `3` of `I`, `3` would switch account on the dashboard.

    It starts shut, for the keys that are typed while agytui starts.
    """

    def __init__(self, app: App[Any], deliver: Callable[[events.Key], Awaitable[None]]) -> None:
        self.flow: Worker[None] | None = None
        """The one that the closing key set off."""
        self._app = app
        self._deliver = deliver
        self._held: deque[events.Key] = deque()
        self._shut = True

    async def take(self, key: events.Key) -> None:
        self._held.append(key)
        await self._let_through()

    async def _let_through(self) -> None:
        while self._held and not self._shut and self._app.is_running:
            key = self._held.popleft()
            if self._starts_flow(key):
                self.flow, self._shut = None, True
                self._app.run_worker(self._wait(self._app.screen), group="gate")
            await self._deliver(key)

    def _starts_flow(self, key: events.Key) -> bool:
        if len(self._app.screen_stack) > 1 or self._app.screen.has_class("-typing"):
            return False
        active = self._app.active_bindings.get(key.key)
        return bool(active and active.binding.action.startswith("flow("))

    async def _wait(self, dashboard: object) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE):
                while not (self.flow and self.flow.is_finished) and self._app.screen is dashboard:
                    await asyncio.sleep(_POLL)
                while not self._app.screen.is_mounted:
                    await asyncio.sleep(_POLL)
        self._app.call_after_refresh(self.open)  # by when the new screen has its focus

    async def open(self) -> None:
        self._shut = False
        await self._let_through()
