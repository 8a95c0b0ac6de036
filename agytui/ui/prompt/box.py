"""Where the person types: several lines, history, and completion of files and commands."""

import asyncio
from pathlib import Path

from textual import events, work
from textual.binding import Binding
from textual.message import Message
from textual.widgets import TextArea

from agytui.supervisor.driving import prompts
from agytui.text import clean
from agytui.ui.bursts import Debounce, run_in_order
from agytui.ui.pane import Pane
from agytui.ui.prompt.completion import Completion, complete
from agytui.ui.prompt.line import PromptLine
from agytui.ui.prompt.recall import Recall
from agytui.ui.scene import Scene

_SAVE_SECONDS = 1


class PromptBox(TextArea):
    BINDINGS = [
        Binding("enter", "send", "Send, or steer a running turn"),
        Binding("ctrl+j,shift+enter,alt+enter", "new_line", "New line", key_display="ctrl+j"),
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
        self._scene = scene
        self._files: list[str] = []
        self._recall: Recall | None = None
        self._saving = Debounce(self, _SAVE_SECONDS, self.keep_draft)

    def on_mount(self) -> None:
        self.cursor_blink = False
        self.move_cursor(self.document.end)
        self.set_class(bool(self.text), "-filled")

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
        self._list_files()

    def on_blur(self) -> None:
        if self.screen.focused is not self and self.app.app_focus:  # and not just for a dialog or another window
            self.screen.remove_class("-typing")
            self._show_completions()

    @work(group="files", exclusive=True)
    async def _list_files(self) -> None:
        self._files = await asyncio.to_thread(prompts.workspace_files, Path(self._scene.driving.workspace))
        self._show_completions()

    def on_text_area_changed(self) -> None:
        self.set_class(bool(self.text), "-filled")
        self._show_completions()
        self._saving.restart()

    async def on_key(self, event: events.Key) -> None:
        await run_in_order(self, event)

    def on_paste(self, event: events.Paste) -> None:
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
            self._recall = None
            self._set("")
            self.post_message(self.Submitted(text))

    def action_new_line(self) -> None:
        self.insert("\n")

    def action_recall(self, step: int) -> None:
        navigator, at = self.navigator, self.cursor_location
        if not (navigator.is_first_wrapped_line(at) if step < 0 else navigator.is_last_wrapped_line(at)):
            return self.action_cursor_up() if step < 0 else self.action_cursor_down()
        self._recall = self._recall or Recall()
        return self._set(self._recall.move(step, self.text))

    def action_complete(self) -> None:
        typed, offered = self._completion()
        if offered:
            row, column = self.cursor_location
            self.replace(offered[0] + " ", (row, column - len(typed)), (row, column), maintain_selection_offset=False)

    async def action_copy_or_cancel(self) -> None:
        if self.selected_text:
            self.action_copy()
        else:
            await self.app.run_action("flow('driving.cancel')")

    def action_leave(self) -> None:
        self.screen.set_focus(self.screen.query_one_optional("TurnPane"))

    def _set(self, text: str) -> None:
        self.load_text(text)
        self.move_cursor(self.document.end)

    def _completion(self) -> Completion:
        if self.screen.focused is not self:
            return Completion()
        row, column = self.cursor_location
        return complete(self.document[row][:column], self._files, () if row else self._scene.driving.commands)

    def _show_completions(self) -> None:
        for prompt_line in self.screen.query(PromptLine):  # none while the application closes
            prompt_line.completions = self._completion().offered
        for line in self.screen.query("PromptLine, KeyBar").results(Pane):
            line.redraw()
