"""What runs beside the supervisor: reloading config.toml, notifications and the export of usage."""

import asyncio
from contextlib import suppress

from agytui.config.loading import load
from agytui.errors import Problem
from agytui.ledger.store import open_ledger
from agytui.supervisor.alerts.announcer import Announcer
from agytui.supervisor.events import Event, Indexing
from agytui.supervisor.otlp import export_usage
from agytui.ui.flows.desk import Desk
from agytui.ui.keymap import checked

RELOAD_SECONDS = 2.0


class Background:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._app = desk.app
        self._appearance = desk.appearance
        self._announcer = Announcer(desk.terminal.write, self._complain, lambda: desk.appearance.display.private)
        self._keys: dict[str, str] = {}
        self._key_mistakes: list[str] = []
        self._mistakes: list[str] = []
        desk.listeners.append(self._take)
        self.reload()

    def _take(self, event: Event) -> None:
        self._announcer.take(event)
        if event == Indexing(0, 0):
            self._app.run_worker(self._learn_workspaces(), group="workspaces")

    async def run(self) -> None:
        # Polled, since a watch would miss a file that is a link, or whose folder does not exist yet.
        self._app.set_interval(RELOAD_SECONDS, self.reload)
        if not self._desk.scene.demo:
            await asyncio.gather(self._announcer.run(), export_usage(self._complain))

    def reload(self) -> None:
        loaded = load()
        self._appearance.configure(loaded.config.display)
        if loaded.config.keys != self._keys:
            self._keys = loaded.config.keys
            keymap, self._key_mistakes = checked(self._keys)
            if not self._key_mistakes:
                self._desk.remap(keymap)
        mistakes, before = [*loaded.mistakes, *self._key_mistakes], self._mistakes
        if mistakes != before:
            self._mistakes = mistakes
            self._app.set_class(bool(mistakes), "-misconfigured", update=False)
            more = f" {len(mistakes) - 1} more: see `agytui config`." if len(mistakes) > 1 else ""
            if mistakes:
                self._desk.tell(f"{mistakes[0]}{more} The last good values stay.", "bad", keep=True)
            else:
                self._desk.tell("The settings are good again.", keep=True)

    def _complain(self, text: str) -> None:
        self._desk.tell(text, "warn", keep=True)

    async def _learn_workspaces(self) -> None:
        def read() -> set[str]:
            with suppress(Problem), open_ledger() as db:
                return {folder for (folder,) in db.execute("SELECT DISTINCT workspace FROM conversations")}
            return set()

        self._appearance.workspaces |= await asyncio.to_thread(read)
        if self._appearance.display.private:
            self._appearance.repaint()
