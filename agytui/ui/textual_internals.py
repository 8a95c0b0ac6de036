"""Every use of a private part of Textual. Each says why no public one will do.

tests/ui/test_textual_internals.py has a test for each, which fails if a release of Textual changes under it.
"""

import sys
import traceback
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any, TextIO, TypeVar, cast

from rich.text import Text
from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual._compositor import Compositor
from textual.app import App
from textual.driver import Driver
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip
from textual.timer import Timer

from agytui.text import clean

Result = TypeVar("Result")

_PAINT_PAUSE = 0.001

# Textual reads Alt+3 as the £ that it gives on a Mac. The event is then the same as that of a typed £.
for _digit in "123456789":
    cast(dict[str, object], ANSI_SEQUENCES_KEYS).pop(f"\x1b{_digit}", None)


class GuardedApp(App[Result]):
    """Leaks nothing when it crashes, and does not hang when its terminal goes."""

    def _fatal_error(self) -> None:
        """Textual's report prints local variables, which here hold conversations and secrets. It has no switch."""
        from agytui.masking import mask

        self.panic(Text(mask(clean(traceback.format_exc()))))

    def _build_driver(self, headless: bool, inline: bool, mouse: bool, size: tuple[int, int] | None) -> Driver:
        """A driver cannot be given a file. Its own is standard error, which may well be redirected."""
        driver = super()._build_driver(headless, inline, mouse, size)
        if not headless and sys.__stdout__:
            vars(driver)["_file"] = _Forgiving(sys.__stdout__)
        return driver


class _Forgiving:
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


def write_between_frames(app: App[Any], sequence: str) -> None:
    """Any other write could land inside a frame, and only the bell and the clipboard have a public way."""
    if app._driver:
        app._driver.write(sequence)


class QuickScreen(Screen[None]):
    """Paints a small change at once, and paints little else with it."""

    def __init__(self) -> None:
        super().__init__()
        self._compositor = _NarrowCompositor()

    @cached_property
    def _update_timer(self) -> Timer:
        """Textual rests for up to two frames after each repaint, and a key press would wait behind a delta.

        TEXTUAL_FPS would shorten that too, but it speeds up every animation, and agy's tools would inherit it.
        """
        return self.set_interval(_PAINT_PAUSE, self._on_timer_update, pause=True)


class _NarrowCompositor(Compositor):
    """For one changed line, Textual renders every line of the widget, of its siblings and of all that lies beneath."""

    def _get_renders(self, crop: Region | None = None) -> Iterable[tuple[Region, Region, list[Strip]]]:
        if not crop or crop == self.size.region:
            yield from super()._get_renders(crop)
            return
        rows = Region(0, crop.y, self.size.width, crop.height)
        for widget, (region, clip) in self.visible_widgets.items():  # from the front
            if region.overlaps(crop) and (shown := region.intersection(clip).intersection(rows)):
                yield region, shown, widget.render_lines(shown.translate(-region.offset))
                if shown.contains_region(crop):
                    return
