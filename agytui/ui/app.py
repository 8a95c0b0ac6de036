"""The application: starts the supervisor once the first frame is up, and turns keys into calls on it."""

import asyncio
import gc
import importlib
import importlib.resources
import time
from typing import TYPE_CHECKING, Literal

from rich.text import Text
from textual.app import App
from textual.binding import Binding
from textual.theme import Theme

from agytui import formats
from agytui.errors import Problem
from agytui.ui.dashboard import Dashboard
from agytui.ui.dialogs import Choice, Dialog
from agytui.ui.events_pane import event_lines
from agytui.ui.help import help_lines
from agytui.ui.scene import Scene
from agytui.ui.theme import DARK, LIGHT, text_styles
from agytui.ui.turn.pane import TurnPane
from agytui.ui.welcome import Welcome

if TYPE_CHECKING:
    from agytui.supervisor.supervisor import Supervisor


class Agytui(App[Literal["demo"] | None]):
    """Its result says what to run next, if anything."""

    TITLE = "agytui"
    CSS_PATH = str(importlib.resources.files("agytui_styles") / "app.tcss")
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [
        Binding("n", "next(1)", "Next live conversation, or a recent one"),
        Binding("N", "next(-1)", "Previous conversation"),
        Binding("e", "events", "All events and problems"),
        Binding("C", "connect", "Connect agy's status line, for quota"),
        Binding("D", "demo", "Play the demo"),
        Binding("t", "toggle_theme", "Light or dark"),
        Binding("question_mark", "help", "This help"),
        Binding("q", "quit", "Quit"),
        Binding("escape", "hide_welcome"),
    ]

    def __init__(self, *, demo: bool = False, demo_missing: str = "") -> None:
        super().__init__()
        self.scene = Scene(demo=demo)
        self.supervisor: Supervisor | None = None
        self._demo_missing = demo_missing
        self._dashboard = Dashboard(self.scene)
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.console.push_theme(text_styles(DARK))
        self.theme = DARK.name

    def get_default_screen(self) -> Dashboard:
        return self._dashboard

    def on_ready(self) -> None:
        self.run_worker(self._supervise(), group="supervisor")

    async def _supervise(self) -> None:
        for module in ("agytui.supervisor.supervisor", "agytui.ui.turn.cards"):
            await asyncio.to_thread(importlib.import_module, module)
        from agytui.supervisor.supervisor import Supervisor

        gc.freeze()
        self.supervisor = Supervisor(lambda event: self._dashboard.call_later(self._dashboard.take, event))
        await self.supervisor.run()

    def on_turn_pane_hold_changed(self, message: TurnPane.HoldChanged) -> None:
        if self.supervisor:
            self.supervisor.follower.held = message.held

    def action_next(self, step: int) -> None:
        if self.supervisor and not self.supervisor.follow_next(step):
            self.notify("There is no other conversation.", timeout=2)

    def action_events(self) -> None:
        def body(width: int) -> list[Text]:
            return list(event_lines(self.console, self.scene, width, time.time())) or [Text("None so far.", "muted")]

        self.push_screen(Dialog("Events", body))

    def action_help(self) -> None:
        self.push_screen(
            Dialog("Keys", lambda _: help_lines({"Live turn": TurnPane.BINDINGS, "Anywhere": self.BINDINGS}))
        )

    def action_hide_welcome(self) -> None:
        self._dashboard.query_one(Welcome).display = False

    def action_toggle_theme(self) -> None:
        self._use_theme(LIGHT if self.current_theme.dark else DARK)

    def _use_theme(self, theme: Theme) -> None:
        self.console.pop_theme()
        self.console.push_theme(text_styles(theme))
        self.theme = theme.name
        self._dashboard.query_one(TurnPane).sheet.restyle(theme.dark)
        self._dashboard.redraw()

    def action_demo(self) -> None:
        if self.scene.demo or self._demo_missing:
            self.notify(self._demo_missing or "This is the demo. q leaves it.", markup=False)
        else:
            self.exit("demo")

    async def action_connect(self) -> None:
        self.run_worker(self._connect(), group="connect", exclusive=True)

    async def _connect(self) -> None:
        try:
            changes = self.supervisor.connection_changes() if self.supervisor else []
            if not changes:
                self.notify("Already connected.")
                return
            lines = [Text("Quota reaches agytui through agy's status line. `agytui disconnect` undoes this.")]
            for change in changes:
                lines += [Text(), Text(formats.short_path(change.path), "bold")]
                lines += (Text(line, {"+": "good", "-": "bad"}.get(line[0], "muted")) for line in change.diff())
            if await self.push_screen_wait(
                Dialog("Connect to agy", lambda _: lines, [Choice("y", "make this change")])
            ):
                for change in changes:
                    change.apply()
                self.action_hide_welcome()
                self.notify("Connected. Quota shows up when you next start agy.")
        except Problem as problem:
            self.notify(str(problem), severity="error", markup=False, timeout=15)

    def _fatal_error(self) -> None:
        """Textual's own crash report prints local variables, which here hold conversations."""
        from rich.traceback import Traceback

        self._exit_renderables.append(Traceback(show_locals=False))
        self._close_messages_no_wait()
