"""Ends the dashboard, and with it agy, on a signal or when its terminal has gone."""

import asyncio
import os
import signal
from contextlib import suppress
from typing import Any, TextIO

from textual.app import App

from agytui import system

_LOOK_SECONDS = 2


class Forgiving:
    """For Textual's writer, whose thread would die of a failed write and leave the app blocked on its queue."""

    def __init__(self, terminal: TextIO) -> None:
        self.fileno = terminal.fileno
        self._terminal = terminal

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._terminal.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._terminal.flush()


def exit_with_terminal(app: App[Any]) -> None:
    loop = asyncio.get_running_loop()
    for number in system.STOP_SIGNALS:
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(app.exit))
    # No signal comes to a job that its shell has disowned, and Textual would spin on the end of its input.
    app.set_interval(_LOOK_SECONDS, lambda: None if os.isatty(0) else app.exit())
