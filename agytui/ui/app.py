"""The application. It puts the parts together, and starts the supervisor once the first frame is up."""

import asyncio
import gc
import importlib
import importlib.resources
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from textual import command, events
from textual.filter import LineFilter

from agytui.supervisor.events import Driving
from agytui.ui.appearance import Appearance
from agytui.ui.bindings import KEYS
from agytui.ui.dashboard import Dashboard
from agytui.ui.key_gate import KeyGate
from agytui.ui.key_names import read_key
from agytui.ui.scene import Scene
from agytui.ui.terminal import exit_with_terminal
from agytui.ui.textual_internals import GuardedApp
from agytui.ui.turn.pane import TurnPane

if TYPE_CHECKING:
    from agytui.ui.flows.desk import Desk
    from agytui.ui.prompt.box import PromptBox

_THREAD_TURN = 0.001  # the longest that a reading thread keeps the screen waiting for the interpreter
_LATE_IMPORTS = "agytui.ui.background", "agytui.ui.turn.cards"
_ON_ANY_SCREEN = "driving.leave", "driving.send"
_ELSEWHERE = "That key works on the dashboard. {back} goes back to it."


class Agytui(GuardedApp[str | None]):
    """Its result is "demo" if the person asked for that."""

    TITLE = "agytui"
    CSS_PATH = str(importlib.resources.files("agytui_styles") / "app.tcss")
    BINDINGS = [*KEYS]

    def __init__(self, workspace: Path, *, demo: bool = False, demo_missing: str = "") -> None:
        super().__init__()
        self.scene = Scene(demo=demo, driving=Driving(str(workspace)))
        self.animation_level = "none"
        self.desk: Desk | None = None
        self._workspace = workspace
        self._demo_missing = demo_missing
        self._dashboard = Dashboard(self.scene, self.console)
        self._gate = KeyGate(self, super().on_event)
        self._appearance = Appearance(self, self.scene)

    def get_default_screen(self) -> Dashboard:
        return self._dashboard

    def on_ready(self) -> None:
        sys.setswitchinterval(_THREAD_TURN)
        self.call_after_refresh(self.run_worker, self._supervise, group="supervisor")
        if not self.is_headless:
            exit_with_terminal(self)

    async def _supervise(self) -> None:
        for module in _LATE_IMPORTS:
            await asyncio.to_thread(importlib.import_module, module)
        from agytui.ui.background import Background
        from agytui.ui.flows.desk import Desk

        gc.freeze()
        gc.enable()
        desk = Desk(self, self._dashboard, self._appearance, self._workspace)
        await self._dashboard.mount(desk.box, before="KeyBar")
        self.desk = desk
        self.run_worker(Background(desk).run(), group="background")
        self.run_worker(desk.advisor.run(), group="advisor")
        self.call_later(self._gate.open)
        await desk.supervisor.run()

    async def on_unmount(self) -> None:
        if self.desk:
            self.desk.box.keep_draft()
            await self.desk.driver.close()

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key):
            await super().on_event(event)
        elif self.screen_stack:  # a key can still be on its way while the application closes
            await (super().on_event if event.is_forwarded else self._gate.take)(event)

    def action_flow(self, name: str, *arguments: object) -> None:
        if self.desk and (name in _ON_ANY_SCREEN or self.screen is self._dashboard):
            self._gate.flow = self.desk.start(name, *arguments)
        elif self.desk and not self.screen.is_modal:
            self.notify(self.scene.keys.fill(_ELSEWHERE), markup=False)

    def action_prompt(self) -> None:
        if self.desk:
            self.desk.box.enter()

    def on_prompt_box_submitted(self, message: "PromptBox.Submitted") -> None:
        self._dashboard.turn.action_follow()
        self._dashboard.hide_welcome()
        self.action_flow("driving.send", message.text)

    def on_text_area_changed(self) -> None:
        if self.desk:
            self.desk.advisor.reconsider()

    def on_turn_pane_hold_changed(self, message: TurnPane.HoldChanged) -> None:
        if self.desk:
            self.desk.supervisor.hold(message.held)

    async def action_quit(self) -> None:
        self.action_flow("driving.leave")

    def action_help_quit(self) -> None:
        self.notify(self.scene.keys.fill("{quit} quits."), markup=False)

    def action_demo(self) -> None:
        if self.scene.demo or self._demo_missing:
            self.notify(self._demo_missing or self.scene.keys.fill("This is the demo. {quit} leaves it."), markup=False)
        else:
            self.action_flow("driving.leave", "demo")

    def action_hide_welcome(self) -> None:
        self._dashboard.hide_welcome()

    def action_look(self, name: str) -> None:
        self._appearance.toggle(name)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return self._appearance.filters(super().get_line_filters())

    def action_help(self) -> None:
        from agytui.ui.help import help_for

        self.push_screen(help_for(self.screen, self.scene))

    def action_command_palette(self) -> None:
        from agytui.ui.palette import CommandPalette

        self.push_screen(CommandPalette())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """A dialog that opened by itself may also close by itself, which it can only do while it is on top."""
        if action in ("help", "command_palette"):
            from agytui.ui.dialogs import Dialog

            screen = self.screen
            covered = isinstance(screen, Dialog) and (screen.opened_itself or screen.has_class("-help"))
            return not (covered or isinstance(screen, command.CommandPalette))
        return action != "prompt" or self.screen is self._dashboard

    def on_click(self, event: events.Click) -> None:
        """On a hint, it presses the key. `simulate_key` would leave out the character of `@`."""
        if key := read_key(shown := event.style.meta.get("press", "")):
            self.post_message(events.Key(key, shown if len(shown) == 1 else None))
