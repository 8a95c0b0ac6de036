"""The handoff brief, to read and edit before it is sent."""

from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.message import Message
from textual.widgets import Static, TextArea

from agytui import formats
from agytui.continuity.handoff.sizing import estimate
from agytui.text import clean
from agytui.ui.bursts import run_in_order
from agytui.ui.dialogs import Choice, LargeDialog

_CHOICES = [Choice("enter", "start"), Choice("a", "account"), Choice("m", "model")]


class Editor(TextArea):
    """It changes mode by itself, so that no letter of a burst of typing can be taken for a command."""

    class ModeChanged(Message):
        pass

    async def on_key(self, event: events.Key) -> None:
        if event.key in (("e", "i") if self.read_only else ("escape",)):
            event.stop()
            event.prevent_default()
            self.read_only = not self.read_only
            self.post_message(self.ModeChanged())
        elif not self.read_only:
            await run_in_order(self, event)

    def on_paste(self, event: events.Paste) -> None:
        event.text = clean(event.text)


class Review(LargeDialog):
    """As on the dashboard, letters are commands until `e` enters the text. Its result is `enter`, `a` or `m`."""

    AUTO_FOCUS = "Editor"
    BINDINGS = [Binding("y", "copy")]

    def __init__(self, text: str, destination: str, window: int | None, warning: str = "") -> None:
        super().__init__("Hand off to a fresh conversation", choices=_CHOICES)
        self._editor = Editor(text, read_only=True, highlight_cursor_line=False)
        self._editor.cursor_blink = False
        self._destination = destination
        self._window = window
        self._warning = warning

    @property
    def text(self) -> str:
        return self._editor.text

    def controls(self) -> ComposeResult:
        yield Static(self.content(Text.assemble(("Goes to ", "muted"), self._destination)))
        if self._warning:
            yield Static(self.content(Text(self._warning, "warn")))
        yield self._editor

    def hints(self) -> Sequence[tuple[str, str]]:
        if not self._editor.read_only:
            return ("esc", "done editing"), ("ctrl+z", "undo")
        return [_CHOICES[0], ("e", "edit"), *_CHOICES[1:], ("y", "copy"), ("esc", "cancel")]

    def on_mount(self) -> None:
        self.on_text_area_changed()

    def on_text_area_changed(self) -> None:
        instead = f", in place of {formats.tokens(self._window)}" if self._window else ""
        self._editor.border_subtitle = f"~{formats.tokens(estimate(self.text))} tokens{instead}"

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.text)
        self.notify("Copied the brief.")

    def on_editor_mode_changed(self) -> None:
        self.show_hints()
