"""The dashboard screen: lays the panes out and keeps them drawn."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.screen import Screen

from agytui.supervisor.events import Event, Found, Streamed
from agytui.ui.accounts_pane import AccountsPane
from agytui.ui.compositor import NarrowCompositor
from agytui.ui.context_pane import ContextPane
from agytui.ui.events_pane import EventsPane
from agytui.ui.key_bar import KeyBar
from agytui.ui.pane import Pane
from agytui.ui.prompt_line import PromptLine
from agytui.ui.quota_pane import QuotaPane
from agytui.ui.scene import Scene
from agytui.ui.top_bar import TopBar
from agytui.ui.turn.pane import TurnPane
from agytui.ui.welcome import Welcome


class Dashboard(Screen[None]):
    AUTO_FOCUS = "TurnPane"
    HORIZONTAL_BREAKPOINTS = [(0, "-tiny"), (64, "-narrow"), (110, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scene = scene
        self._compositor = NarrowCompositor()
        self._due: Callable[[], None] | None = None

    def compose(self) -> ComposeResult:
        yield TopBar(self.scene)
        with Horizontal():
            with Vertical(id="side"):
                yield AccountsPane(self.scene)
                yield QuotaPane(self.scene)
                yield EventsPane(self.scene)
            with Vertical(id="main"):
                yield Welcome(self.scene)
                yield TurnPane(self.scene)
                yield ContextPane(self.scene)
        yield PromptLine(self.scene)
        yield KeyBar(self.scene)

    def on_mount(self) -> None:
        self.set_interval(1, self.redraw)

    def take(self, event: Event) -> None:
        """The drawing waits until no more events do, so that a burst is drawn once."""
        self.scene.take(event)
        self._due = (self._due or self.query_one(TurnPane).redraw) if isinstance(event, Streamed) else self.redraw
        if isinstance(event, Found):
            self.query_one(Welcome).display = event.first_start and not self.scene.demo

    def on_idle(self) -> None:
        due, self._due = self._due, None
        if due:
            due()

    def hide_welcome(self) -> None:
        self.query_one(Welcome).display = False

    def redraw(self) -> None:
        for pane in self.walk_children():
            if isinstance(pane, Pane | TurnPane):
                pane.redraw()
