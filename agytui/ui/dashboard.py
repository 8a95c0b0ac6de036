"""The dashboard screen: lays the panes out and keeps them drawn."""

import asyncio
import time
from functools import cached_property

from rich.console import Console
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.events import Resize
from textual.geometry import Size

from agytui.supervisor.events import Event, Found, Indexing, Streamed
from agytui.ui.pane import Drawn
from agytui.ui.panes.accounts import AccountsPane
from agytui.ui.panes.context import ContextPane
from agytui.ui.panes.events import EventsPane
from agytui.ui.panes.key_bar import KeyBar
from agytui.ui.panes.quota import QuotaPane
from agytui.ui.panes.top_bar import TopBar
from agytui.ui.panes.welcome import Welcome
from agytui.ui.prompt.line import PromptLine
from agytui.ui.scene import Scene
from agytui.ui.textual_internals import QuickScreen
from agytui.ui.turn.pane import TurnPane

_FRAME = 1 / 60
_TICKS_AT_REST = 5


class Dashboard(QuickScreen):
    AUTO_FOCUS = "TurnPane"

    def __init__(self, scene: Scene, console: Console) -> None:
        super().__init__()
        self.scene = scene
        self.turn = TurnPane(scene, console)
        self._welcome = Welcome(scene)
        self._due: set[type[Drawn]] = set()
        self._drawn_at = 0.0
        self._resting = False
        self._ticks = 0

    def compose(self) -> ComposeResult:
        yield TopBar(self.scene)
        with Horizontal():
            with Vertical(id="side"):
                yield AccountsPane(self.scene)
                yield QuotaPane(self.scene)
                yield EventsPane(self.scene)
            with Vertical(id="main"):
                yield self._welcome
                yield self.turn
                yield ContextPane(self.scene)
        yield PromptLine(self.scene)
        yield KeyBar(self.scene)

    def on_mount(self) -> None:
        self.set_interval(1, self._tick)
        self._fit(self.app.size)

    def _tick(self) -> None:
        """At rest no stopwatch runs, and every few seconds will do."""
        state = self.scene.activity(time.time())
        self._ticks += 1
        if self._ticks % _TICKS_AT_REST == 0 or self.scene.driving.phase != "idle" or (state and state.busy):
            self.redraw()

    def on_descendant_focus(self) -> None:
        self.redraw((KeyBar,))

    def on_resize(self, event: Resize) -> None:
        self._fit(event.size)

    def _fit(self, size: Size) -> None:
        """Textual's breakpoints apply only after the screen has been laid out and painted for the old ones."""
        width, height = size
        classes = {"-narrow": width < 64, "-wide": width >= 110, "-low": height < 12, "-tall": height >= 34}
        self.update_classes(classes, animate=False)

    def take(self, event: Event) -> None:
        """The drawing waits until no more events do, and comes once a frame at most."""
        self.scene.take(event)
        if isinstance(event, Streamed):
            self._due.add(TurnPane)
        elif isinstance(event, Indexing) and event.done:
            self._due.add(TopBar)
        else:
            self._due |= {Drawn}
        if isinstance(event, Found):
            self._welcome.display = event.first_start and not self.scene.demo

    def on_idle(self) -> None:
        if not self._due or self._resting:
            return
        if (rest := self._drawn_at + _FRAME - time.monotonic()) > 0:
            self._resting = True
            asyncio.get_running_loop().call_later(rest, self._wake)
            return
        due, self._due, self._drawn_at = tuple(self._due), set(), time.monotonic()
        self.redraw(due)

    def _wake(self) -> None:
        self._resting = False
        self.check_idle()

    @cached_property
    def _panes(self) -> list[Drawn]:
        return [pane for pane in self.walk_children() if isinstance(pane, Drawn)]

    def hide_welcome(self) -> None:
        self._welcome.display = False

    def redraw(self, kinds: tuple[type[Drawn], ...] = (Drawn,)) -> None:
        for pane in self._panes:
            if isinstance(pane, kinds):
                pane.redraw()
