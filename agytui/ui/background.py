"""What runs beside the supervisor: reloading config.toml, notifications and the export of usage."""

import asyncio
import os
import sys
from contextlib import suppress

from agytui.config.loading import load
from agytui.errors import Problem
from agytui.ledger.store import open_ledger
from agytui.supervisor.alerts.announcer import Announcer
from agytui.supervisor.events import Event, Indexing
from agytui.supervisor.otlp import export_usage
from agytui.ui.appearance import Look
from agytui.ui.flows.desk import Desk
from agytui.ui.keymap import checked

RELOAD_SECONDS = 2.0


class Background:
    def __init__(self, desk: Desk, look: Look) -> None:
        self._desk = desk
        self._app = desk.app
        self._look = look
        self._announcer = Announcer(self._to_terminal, self._complain, lambda: look.display.private)
        self._keys: dict[str, str] = {}
        self._key_mistakes: list[str] = []
        self._mistakes: list[str] = []
        self.reload()

    def take(self, event: Event) -> None:
        self._announcer.take(event)
        if event == Indexing(0, 0):
            self._app.run_worker(self._learn_workspaces(), group="workspaces", exclusive=True)

    async def run(self) -> None:
        # Polled, since a watch would miss a file that is a link, or whose folder does not exist yet.
        self._app.set_interval(RELOAD_SECONDS, self.reload)
        if not self._desk.scene.demo:
            await asyncio.gather(self._announcer.run(), export_usage(self._complain))

    def reload(self) -> None:
        loaded = load()
        self._look.configure(loaded.config.display)
        if loaded.config.keys != self._keys:
            self._keys = loaded.config.keys
            keymap, self._key_mistakes = checked(self._keys)
            if not self._key_mistakes:
                self._app.set_keymap(keymap)
        mistakes, before = [*loaded.mistakes, *self._key_mistakes], self._mistakes
        if mistakes != before:
            self._mistakes = mistakes
            self._app.set_class(bool(mistakes), "-misconfigured", update=False)
            more = f" {len(mistakes) - 1} more: see `agytui config`." * (len(mistakes) > 1)
            if mistakes:
                self._desk.tell(f"{mistakes[0]}{more} The last good values stay.", "bad", keep=True)
            else:
                self._desk.tell("The settings are good again.", keep=True)

    def _complain(self, text: str) -> None:
        self._desk.tell(text, "warn", keep=True)

    def _to_terminal(self, sequence: str) -> None:
        app = self._app
        if app._batch_count and not app.is_headless and sys.__stderr__:  # agy has the terminal; Textual's writer is off
            os.write(sys.__stderr__.fileno(), sequence.encode())
        elif app._driver:
            app._driver.write(sequence)

    async def _learn_workspaces(self) -> None:
        def read() -> set[str]:
            with suppress(Problem), open_ledger() as db:
                return {folder for (folder,) in db.execute("SELECT DISTINCT workspace FROM conversations")}
            return set()

        self._look.workspaces |= await asyncio.to_thread(read)
        if self._look.display.private:
            self._look.repaint()
