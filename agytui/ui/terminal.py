"""The terminal itself: lending it to agy, writing to it, and leaving when it has gone."""

import asyncio
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from textual.app import App, SuspendNotSupported

from agytui.errors import Problem
from agytui.system import processes
from agytui.ui.textual_internals import write_between_frames

_CHECK_SECONDS = 2


class Terminal:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._is_lent = False

    @contextmanager
    def lent(self) -> Iterator[None]:
        """Without the batch, repaints would hang the app. An exception that left `suspend` would skip the resume."""
        failure: BaseException | None = None
        try:
            with self._app.batch_update(), self._app.suspend():
                self._is_lent = True
                try:
                    yield
                except BaseException as error:
                    failure = error
                self._is_lent = False
        except SuspendNotSupported:
            raise Problem("This terminal cannot be handed to agy. Use `agytui account` in a shell.") from None
        self._app.refresh(layout=True)
        if failure:
            raise failure

    def write(self, sequence: str) -> None:
        """An escape sequence that draws nothing."""
        if self._is_lent:  # Textual's writer is off
            with suppress(OSError):
                print(sequence, end="", file=sys.__stdout__, flush=True)
        else:
            write_between_frames(self._app, sequence)


def exit_with_terminal(app: App[Any]) -> None:
    """Ends the dashboard, and with it agy, on a signal or when the terminal has gone."""
    loop = asyncio.get_running_loop()
    for number in processes.STOP_SIGNALS:
        signal.signal(number, lambda *_: None if loop.is_closed() else loop.call_soon_threadsafe(app.exit))
    # No signal comes to a job that its shell has disowned, and Textual would spin on the end of its input.
    app.set_interval(_CHECK_SECONDS, lambda: None if os.isatty(0) else app.exit())
