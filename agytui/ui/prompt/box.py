"""Where the person types: several lines, history, and completion of files and commands."""

import asyncio
import re
from collections.abc import Iterable
from heapq import nsmallest
from pathlib import Path

from textual import events
from textual.binding import Binding
from textual.message import Message
from textual.timer import Timer
from textual.widgets import TextArea

from agytui.continuity.tasks import is_command
from agytui.supervisor import prompts
from agytui.text import clean
from agytui.ui.pane import Pane
from agytui.ui.panes.quota import QuotaPane
from agytui.ui.prompt.advisor import Advisor
from agytui.ui.prompt.line import PromptLine
from agytui.ui.scene import Scene

_TYPING = re.compile(r'(?<!\S)@"?([^\s"]*)$|\A/(\S*)$')
_OFFERED = 8
_SAVE_SECONDS = 1
_ADVICE_PAUSE = 0.08


class PromptBox(TextArea):
    BINDINGS = [
        Binding("enter", "send", "Send, or steer a running turn"),
        Binding("ctrl+j,shift+enter,alt+enter", "new_line", "New line", key_display="^j"),
        Binding("up", "recall(-1)", "Earlier prompt"),
        Binding("down", "recall(1)", "Later prompt"),
        Binding("tab", "complete", "Complete an @file or a /command; an @image is attached"),
        Binding("ctrl+t", "app.flow('planning.take')", "Take the proposed model and effort"),
        Binding("ctrl+c", "copy_or_cancel", "Copy the selection, or cancel the turn"),
        Binding("escape", "leave", "Back to the panes", priority=True),
    ]

    class Submitted(Message):
        def __init__(self, text: str) -> None:
            super().__init__()
            self.text = text

    def __init__(self, scene: Scene) -> None:
        super().__init__(prompts.load_draft(), highlight_cursor_line=False)
        self.advisor = Advisor(scene)
        self._scene = scene
        self._files: list[str] = []
        self._recalled: list[str] = []
        self._position = 0
        self._saving: Timer | None = None
        self._advising: Timer | None = None

    def on_mount(self) -> None:
        self.cursor_blink = False
        self.move_cursor(self.document.end)
        self.set_class(bool(self.text), "-filled")
        self.run_worker(self._keep_up(), group="outlook")

    async def _keep_up(self) -> None:
        while True:
            if await self.advisor.keep_up():
                self.show_outlook()
            await asyncio.sleep(1 if self.advisor.account else _ADVICE_PAUSE)

    def show_outlook(self) -> None:
        for pane in self.screen.query(QuotaPane):
            pane.stocks = self.advisor.outlook.stocks
            pane.redraw()
        self.show_advice()

    def show_advice(self) -> None:
        if self._advising:
            self._advising.stop()
        self._advising = self.set_timer(
            _ADVICE_PAUSE, lambda: self.run_worker(self._advise(), group="advice", exclusive=True)
        )

    async def _advise(self) -> None:
        text, facts, advice = self.text, self._scene.facts, None
        if facts and text.strip() and not is_command(text):
            advice = await self.advisor.advise(text, facts.account)
        for line in self.screen.query(PromptLine):
            line.advice = advice
            line.redraw()

    def keep_draft(self) -> None:
        """Our suggestion would mean nothing in the new conversation that a restart begins."""
        prompts.save_draft("" if self.text == prompts.CONTINUE else self.text)

    def enter(self) -> None:
        self.screen.add_class("-typing")
        self.screen.set_focus(self)

    def offer(self, text: str) -> None:
        """Put text in the box, ahead of whatever has been typed since."""
        self._set(f"{text}\n{self.text}" if self.text.strip() and self.text != text else text)

    def on_focus(self) -> None:
        self.screen.add_class("-typing")
        self._show_completions()
        self.run_worker(self._list_files(), group="files", exclusive=True)

    def on_blur(self) -> None:
        if self.screen.focused is not self and self.app.app_focus:  # and not just for a dialog or another window
            self.screen.remove_class("-typing")
            self._show_completions()

    async def _list_files(self) -> None:
        self._files = await asyncio.to_thread(prompts.workspace_files, Path(self._scene.driving.workspace))
        self._show_completions()

    def on_text_area_changed(self) -> None:
        self.set_class(bool(self.text), "-filled")
        self._show_completions()
        self.show_advice()
        if self._saving:
            self._saving.stop()
        self._saving = self.set_timer(_SAVE_SECONDS, self.keep_draft)

    async def _on_key(self, event: events.Key) -> None:
        """Textual runs a binding apart from the typing, so in a burst of keys Enter could send half a prompt."""
        for binding in self._bindings.key_to_bindings.get(event.key, ()):
            if await self.app.run_action(binding.action, self):
                event.stop()
                event.prevent_default()
                return

    async def _on_paste(self, event: events.Paste) -> None:
        """A terminal pastes the path of an image that is dropped on it."""
        event.prevent_default()
        event.stop()
        if len(event.text) + len(self.text) - len(self.selected_text) > prompts.PROMPT_LIMIT:
            self.notify(prompts.TOO_LONG, severity="warning")
            return
        path = event.text.strip().strip("'\"").replace("\\ ", " ")
        is_image = len(path) < 4096 and prompts.is_image(Path(path))
        self.replace(
            prompts.mention(path) + " " if is_image else clean(event.text),
            *self.selection,
            maintain_selection_offset=False,
        )

    def action_send(self) -> None:
        if text := self.text.strip() and self.text:
            prompts.remember(text)
            self._recalled = []
            self._set("")
            self.post_message(self.Submitted(text))

    def action_new_line(self) -> None:
        self.insert("\n")

    def action_recall(self, step: int) -> None:
        navigator, at = self.navigator, self.cursor_location
        if not (navigator.is_first_wrapped_line(at) if step < 0 else navigator.is_last_wrapped_line(at)):
            return self.action_cursor_up() if step < 0 else self.action_cursor_down()
        if not self._recalled:
            self._recalled = [*prompts.history(), ""]
            self._position = len(self._recalled) - 1
        self._recalled[self._position] = self.text
        self._position = max(0, min(self._position + step, len(self._recalled) - 1))
        return self._set(self._recalled[self._position])

    def action_complete(self) -> None:
        typed, offered = self._completions()
        if offered:
            row, column = self.cursor_location
            self.replace(offered[0] + " ", (row, column - len(typed)), (row, column), maintain_selection_offset=False)

    async def action_copy_or_cancel(self) -> None:
        if self.selected_text:
            self.action_copy()
        else:
            await self.app.run_action("flow('driving.cancel')")

    def action_leave(self) -> None:
        self.screen.set_focus(self.screen.query_one("TurnPane"))

    def _set(self, text: str) -> None:
        self.load_text(text)
        self.move_cursor(self.document.end)

    def _completions(self) -> tuple[str, tuple[str, ...]]:
        """The word before the cursor, and what it could become."""
        row, column = self.cursor_location
        found = (
            _TYPING.search(self.document[row][max(0, column - 300) : column]) if self.screen.focused is self else None
        )
        if not found or (found[2] is not None and row):
            return "", ()
        if found[2] is not None:
            return found[0], tuple(f"/{name}" for name in _best(self._scene.driving.commands, found[2]))
        return found[0], tuple(map(prompts.mention, _best(self._files, found[1])))

    def _show_completions(self) -> None:
        self.screen.query_one(PromptLine).completions = self._completions()[1]
        for line in self.screen.query("PromptLine, KeyBar").results(Pane):
            line.redraw()


def _best(names: Iterable[str], typed: str) -> list[str]:
    """Those that contain it: first the ones whose last part starts with it, and the shortest first."""
    word = typed.lower()
    fitting = (name for name in names if word in name.lower())
    return nsmallest(
        _OFFERED, fitting, key=lambda name: (not name.lower().rpartition("/")[2].startswith(word), len(name))
    )
