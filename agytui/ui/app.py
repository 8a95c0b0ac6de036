"""The application: its keys, its themes, and the supervisor, which starts once the first frame is up."""

import asyncio
import gc
import importlib
import importlib.resources
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual.app import App
from textual.binding import Binding
from textual.filter import LineFilter

from agytui import system
from agytui.supervisor.events import Driving
from agytui.ui.dashboard import Dashboard
from agytui.ui.privacy import Privacy, names_in
from agytui.ui.scene import Scene
from agytui.ui.theme import DARK, LIGHT, text_styles
from agytui.ui.turn.pane import TurnPane

if TYPE_CHECKING:
    from agytui.ui.flows.desk import Desk
    from agytui.ui.prompt_box import PromptBox

# Textual reads Alt+3 as the £ that it gives on a Mac, after which it could not be told from a typed £.
for _digit in "123456789":
    if isinstance(ANSI_SEQUENCES_KEYS, dict):
        ANSI_SEQUENCES_KEYS.pop(f"\x1b{_digit}", None)


class Agytui(App[str | None]):
    """Its result is "demo" if the person asked for that."""

    TITLE = "agytui"
    CSS_PATH = str(importlib.resources.files("agytui_styles") / "app.tcss")
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [
        Binding("i", "prompt", "Type a prompt"),
        Binding("x", "flow('driving.cancel')", "Cancel the turn"),
        Binding("r", "flow('driving.resume')", "Go on with the conversation on the screen"),
        Binding("ctrl+n", "flow('driving.start_afresh')", "Start a new conversation"),
        Binding("w", "flow('driving.change_workspace')", "Change the workspace"),
        Binding("m", "flow('driving.pick', 'model')", "Model"),
        Binding("M", "flow('driving.pick', 'thought_level')", "Effort"),
        Binding("p", "flow('driving.pick', 'mode')", "Permission mode"),
        Binding("1", "flow('driving.switch', 1)", "Switch account", key_display="1-9, alt+1-9"),
        *(Binding(str(number), f"flow('driving.switch', {number})") for number in range(2, 10)),
        *(Binding(f"alt+{number}", f"flow('driving.switch', {number})", priority=True) for number in range(1, 10)),
        Binding("A", "flow('accounts.menu')", "Sign in, rename, switches and more"),
        Binding("plus", "flow('accounts.add')", "Add an account"),
        Binding("a", "flow('accounts.plain_agy')", "Open plain agy as this account"),
        Binding("u", "flow('accounts.refresh')", "Ask agy for quota (quota_refresh)"),
        Binding("C", "flow('accounts.connect')", "Connect agy's status line, for quota"),
        Binding("n", "flow('looking.next_conversation', 1)", "Next live conversation, or a recent one"),
        Binding("N", "flow('looking.next_conversation', -1)", "Previous conversation"),
        Binding("c", "flow('checkpoints.browse')", "Checkpoints: diffs, restore and undo"),
        Binding("s", "flow('checkpoints.save')", "Save a checkpoint now"),
        Binding("h", "flow('handoff.review')", "Hand off to a fresh conversation"),
        Binding("b", "flow('planning.budgets')", "Budgets and the forecast"),
        Binding("T", "flow('trips.review')", "The latest breaker trip"),
        Binding("R", "flow('trips.reground')", "Re-grounding note, after a compaction"),
        Binding("slash", "flow('history.browse')", "History and search"),
        Binding("I", "flow('insight.show')", "Insight: where the quota went"),
        Binding("e", "flow('looking.events')", "All events and problems"),
        Binding("D", "demo", "Play the demo"),
        Binding("t", "toggle_theme", "Light or dark"),
        Binding("P,f2", "toggle_privacy", "Hide e-mails and paths", priority=True),
        Binding("question_mark", "flow('looking.keys')", "This help"),
        Binding("q", "quit", "Quit"),
        Binding("escape", "hide_welcome"),
    ]

    private = False

    def __init__(self, workspace: Path, *, demo: bool = False, demo_missing: str = "") -> None:
        super().__init__()
        self.scene = Scene(demo=demo, driving=Driving(str(workspace)))
        self.desk: Desk | None = None
        self._workspace = workspace
        self._demo_missing = demo_missing
        self._dashboard = Dashboard(self.scene)
        self._loaded = asyncio.Event()
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.console.push_theme(text_styles(DARK))
        self.theme = DARK.name

    def get_default_screen(self) -> Dashboard:
        return self._dashboard

    def on_ready(self) -> None:
        self.run_worker(self._supervise(), group="supervisor")
        if not self.is_headless:  # a closed terminal must leave no agy behind
            loop = asyncio.get_running_loop()
            for number in system.STOP_SIGNALS:
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(self.exit))

    async def _supervise(self) -> None:
        try:
            for module in ("agytui.ui.flows.running", "agytui.ui.turn.cards"):
                await asyncio.to_thread(importlib.import_module, module)
            from agytui.ui.flows.desk import Desk

            gc.freeze()
            desk = Desk(self, self._dashboard, self._workspace)
            await self._dashboard.mount(desk.box, before="KeyBar")
            self.desk = desk
        finally:
            self._loaded.set()
        await desk.supervisor.run()

    async def on_unmount(self) -> None:
        if self.desk:
            self.desk.box.keep_draft()
            await self.desk.driver.close()

    async def action_flow(self, name: str, *arguments: object) -> None:
        await self._loaded.wait()
        if self.desk and (name in ("driving.leave", "driving.send") or self.screen is self._dashboard):
            from agytui.ui.flows.running import run_flow

            self.run_worker(run_flow(self.desk, name, *arguments), group="flows")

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
        if self.screen is not self._dashboard:
            self.screen.dismiss()
        await self.action_flow("driving.leave")

    def action_help_quit(self) -> None:
        self.notify("q quits.")

    async def action_demo(self) -> None:
        if self.scene.demo or self._demo_missing:
            self.notify(self._demo_missing or "This is the demo. q leaves it.", markup=False)
        else:
            await self.action_flow("driving.leave", "demo")

    def action_hide_welcome(self) -> None:
        self._dashboard.hide_welcome()

    def action_toggle_theme(self) -> None:
        theme = LIGHT if self.current_theme.dark else DARK
        self.console.pop_theme()
        self.console.push_theme(text_styles(theme))
        self.theme = theme.name
        self._dashboard.query_one(TurnPane).sheet.restyle(theme.dark)
        self._dashboard.redraw()

    def action_toggle_privacy(self) -> None:
        self.private = not self.private
        self._dashboard.redraw()
        for screen in self.screen_stack:
            screen.refresh()

    def get_line_filters(self) -> Sequence[LineFilter]:
        if not self.private:
            return super().get_line_filters()
        scene = self.scene
        folders = (str(Path.home()), str(self._workspace), scene.viewed.conversation.workspace if scene.viewed else "")
        names = names_in((facts.reading.email for facts in scene.survey.accounts), folders)
        return [*super().get_line_filters(), Privacy(names)]

    def _fatal_error(self) -> None:
        """Textual's own crash report prints local variables, which here hold conversations and secrets."""
        from rich.traceback import Traceback

        self._exit_renderables.append(Traceback(show_locals=False))
        self._close_messages_no_wait()
