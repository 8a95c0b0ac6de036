"""Each private part of Textual that agytui leans on still does what it did."""

import asyncio
import re
import sys
from pathlib import Path

import pytest
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget

from agytui import ui
from agytui.ui import textual_internals
from agytui.ui.textual_internals import GuardedApp, QuickScreen
from tests.rig.terminal import Terminal

APP = """
from agytui.ui.textual_internals import GuardedApp, write_between_frames
from textual.widgets import Label

class Probe(GuardedApp):
    def compose(self):
        yield Label("ready")

    def on_key(self, event):
        write_between_frames(self, f"<{event.key}>")
        if event.key == "w":
            import os, sys
            os.dup2(os.open(os.devnull, os.O_RDONLY), sys.__stdout__.fileno())
            for _ in range(100):
                write_between_frames(self, "x" * 10_000)
            os._exit(7)

Probe().run()
"""


async def test_alt_and_a_digit_is_a_key_and_a_sequence_reaches_the_terminal():
    with Terminal(sys.executable, "-c", APP) as terminal:
        await terminal.shows("ready")
        terminal.press("\x1b3")
        await terminal.until(lambda: b"<alt+3>" in terminal.raw)


async def test_it_draws_with_standard_error_redirected_and_failed_writes_do_not_block_it():
    with Terminal("sh", "-c", 'exec "$@" 2>/dev/null', "sh", sys.executable, "-c", APP) as terminal:
        await terminal.shows("ready")
        assert await terminal.quit("w") == 7


@pytest.mark.parametrize("in_worker", [False, True])
async def test_a_crash_report_has_no_local_variables(capsys, in_worker):
    async def crash():
        private = "PLANTED"
        raise ValueError(len(private))

    with pytest.raises(Exception, match="7"):
        async with GuardedApp().run_test() as pilot:
            pilot.app.run_worker(crash()) if in_worker else pilot.app.call_later(crash)
            while not pilot.app.return_code:
                await pilot.pause()
    report = capsys.readouterr().err
    assert "ValueError: 7" in report and "PLANTED" not in report


class Counting(Widget):
    DEFAULT_CSS = "Counting { height: 10; }"

    def __init__(self):
        super().__init__()
        self.asked = []

    def render_lines(self, crop):
        self.asked += crop.line_range
        return [Strip.blank(crop.width)] * crop.height


async def test_one_changed_line_renders_that_line_alone():
    changed, sibling = Counting(), Counting()
    async with GuardedApp().run_test() as pilot:
        await pilot.app.push_screen(screen := QuickScreen())
        await screen.mount(changed, sibling)
        await pilot.pause()
        changed.asked, sibling.asked = [], []
        changed.refresh(Region(0, 3, 10, 1))
        while 3 not in changed.asked:
            await pilot.pause()
        assert set(changed.asked) <= {0, 3} and sibling.asked == []  # Textual also looks under the mouse, at line 0


async def test_repaints_come_from_our_timer():
    assert isinstance(vars(Screen)["_update_timer"], property)
    widget = Counting()
    async with GuardedApp().run_test() as pilot:
        await pilot.app.push_screen(screen := QuickScreen())
        await screen.mount(widget)
        await pilot.pause()
        resumed = asyncio.Event()
        vars(screen)["_update_timer"].resume = resumed.set  # there only if Textual has asked for it
        widget.refresh()
        await asyncio.wait_for(resumed.wait(), 10)


def test_no_other_module_reaches_into_textual():
    private = re.compile(r"textual[\w.]*\._|\b(?:app|screen|node|editor)\._[a-z]|def _on_(?:key|click|paste|mount)")
    sources = (path for path in Path(ui.__file__).parent.rglob("*.py") if str(path) != textual_internals.__file__)
    assert [path.name for path in sources if private.search(path.read_text())] == []
