"""The application. It puts the parts together, and starts the supervisor once the first frame is up."""

import asyncio
import gc
import importlib
import importlib.resources
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from textual import events
from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual.app import App
from textual.command import CommandPalette, Provider
from textual.driver import Driver
from textual.filter import LineFilter

from agytui.supervisor.events import Driving, Event
from agytui.text import clean
from agytui.ui.appearance import Look
from agytui.ui.bindings import KEYS
from agytui.ui.dashboard import Dashboard
from agytui.ui.key_gate import KeyGate
from agytui.ui.keymap import key_for, read_key
from agytui.ui.scene import Scene
from agytui.ui.terminal import Forgiving, exit_with_terminal
from agytui.ui.turn.pane import TurnPane

if TYPE_CHECKING:
    from agytui.ui.background import Background
    from agytui.ui.flows.desk import Desk
    from agytui.ui.prompt.box import PromptBox

# Textual reads Alt+3 as the £ that it gives on a Mac, after which it could not be told from a typed £.
for _digit in "123456789":
    if isinstance(ANSI_SEQUENCES_KEYS, dict):
        ANSI_SEQUENCES_KEYS.pop(f"\x1b{_digit}", None)

_THREAD_TURN = 0.001  # the longest that a reading thread keeps the screen waiting for the interpreter
_ELSEWHERE = "That key works on the dashboard. Esc goes back to it."


def _actions() -> type[Provider]:
    from agytui.ui.palette import Actions

    return Actions


class _Home(Dashboard):
    """Shares the supervisor's events with the background work."""

    background: "Background | None" = None

    def take(self, event: Event) -> None:
        super().take(event)
        if self.background:
            self.background.take(event)


class Agytui(App[str | None]):
    """Its result is "demo" if the person asked for that."""

    TITLE = "agytui"
    CSS_PATH = str(importlib.resources.files("agytui_styles") / "app.tcss")
    BINDINGS = [*KEYS]
    COMMANDS = {_actions}

    def __init__(self, workspace: Path, *, demo: bool = False, demo_missing: str = "") -> None:
        super().__init__()
        self.scene = Scene(demo=demo, driving=Driving(str(workspace)))
        self.desk: Desk | None = None
        self._workspace = workspace
        self._demo_missing = demo_missing
        self._dashboard = _Home(self.scene)
        self._loaded = asyncio.Event()
        self._gate = KeyGate(self, super().on_event)
        self.look = Look(self, self.scene)

    def get_default_screen(self) -> Dashboard:
        return self._dashboard

    def on_ready(self) -> None:
        sys.setswitchinterval(_THREAD_TURN)
        self.call_after_refresh(self.run_worker, self._supervise, group="supervisor")
        if not self.is_headless:
            exit_with_terminal(self)

    async def _supervise(self) -> None:
        try:
            for module in ("agytui.ui.flows.running", "agytui.ui.turn.cards", "agytui.ui.background"):
                await asyncio.to_thread(importlib.import_module, module)
            from agytui.ui.background import Background
            from agytui.ui.flows.desk import Desk

            gc.freeze()
            gc.enable()
            desk = Desk(self, self._dashboard, self._workspace)
            await self._dashboard.mount(desk.box, before="KeyBar")
            self.desk = desk
            background = self._dashboard.background = Background(desk, self.look)
        finally:
            self._loaded.set()
        self.run_worker(background.run(), group="background")
        await desk.supervisor.run()

    async def on_unmount(self) -> None:
        if self.desk:
            self.desk.box.keep_draft()
            await self.desk.driver.close()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            await self._gate.take(event)
        else:
            await super().on_event(event)

    async def action_flow(self, name: str, *arguments: object) -> None:
        await self._loaded.wait()
        if self.desk and (name in ("driving.leave", "driving.send") or self.screen is self._dashboard):
            from agytui.ui.flows.running import run_flow

            self._gate.flow = self.run_worker(run_flow(self.desk, name, *arguments), group="flows")
        elif not self.screen.is_modal:
            self.notify(_ELSEWHERE)

    async def action_prompt(self) -> None:
        await self._loaded.wait()
        if self.desk:
            self.desk.box.enter()

    async def on_prompt_box_submitted(self, message: "PromptBox.Submitted") -> None:
        self._dashboard.query_one(TurnPane).action_follow()
        self._dashboard.hide_welcome()
        await self.action_flow("driving.send", message.text)

    def on_turn_pane_hold_changed(self, message: TurnPane.HoldChanged) -> None:
        if self.desk:
            self.desk.supervisor.hold(message.held)

    async def action_quit(self) -> None:
        await self.action_flow("driving.leave")

    def action_help_quit(self) -> None:
        self.notify(f"{key_for(self, 'quit')} quits.", markup=False)

    async def action_demo(self) -> None:
        if self.scene.demo or self._demo_missing:
            self.notify(self._demo_missing or f"This is the demo. {key_for(self, 'quit')} leaves it.", markup=False)
        else:
            await self.action_flow("driving.leave", "demo")

    def action_hide_welcome(self) -> None:
        self._dashboard.hide_welcome()

    def action_look(self, name: str) -> None:
        self.look.toggle(name)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return self.look.filters(super().get_line_filters())

    def action_help(self) -> None:
        from agytui.ui.help import help_for

        self.push_screen(help_for(self.screen).add_class("-help"))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A dialog that opened by itself may also close by itself, which it can only do while it is on top."""
        if action in ("help", "command_palette"):
            from agytui.ui.dialogs import Dialog

            screen = self.screen
            covered = isinstance(screen, Dialog) and (screen.opened_itself or screen.has_class("-help"))
            return not (covered or isinstance(screen, CommandPalette))
        return action != "prompt" or self.screen is self._dashboard

    def on_click(self, event: events.Click) -> None:
        if key := read_key(event.style.meta.get("press", "")):
            self.simulate_key(key)

    def _build_driver(self, headless: bool, inline: bool, mouse: bool, size: tuple[int, int] | None) -> Driver:
        driver = super()._build_driver(headless, inline, mouse, size)
        if terminal := vars(driver).get("_file"):
            vars(driver)["_file"] = Forgiving(terminal)
        return driver

    def _fatal_error(self) -> None:
        """Textual's own crash report prints local variables, which here hold conversations and secrets."""
        import traceback

        from rich.text import Text

        from agytui.masking import mask

        self._exit_renderables.append(Text(mask(clean(traceback.format_exc()))))
        self._close_messages_no_wait()
