"""The handoff brief, to read and edit before it is sent."""

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static, TextArea

from agytui import formats
from agytui.continuity.handoff.sizing import estimate
from agytui.text import clean
from agytui.ui.dialogs import Choice, Dialog
from agytui.ui.keeping.comparison import STYLES
from agytui.ui.lines import hint, joined

_CHOICES = [Choice("enter", "start"), Choice("a", "account"), Choice("m", "model")]


class _Editor(TextArea):
    async def _on_paste(self, event: events.Paste) -> None:
        event.text = clean(event.text)


class Review(Dialog):
    """As on the dashboard, letters are commands until `e` enters the text. Its result is `enter`, `a` or `m`."""

    CSS_PATH = STYLES
    AUTO_FOCUS = "_Editor"
    BINDINGS = [
        Binding("escape", "back", priority=True),
        Binding("q", "dismiss"),
        Binding("e,i", "edit"),
        Binding("y", "copy"),
    ]

    def __init__(self, text: str, destination: str, window: int | None, warning: str = "") -> None:
        super().__init__("Hand off to a fresh conversation", choices=_CHOICES)
        self._editor = _Editor(text, read_only=True, highlight_cursor_line=False)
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

    def keys(self) -> Text:
        if not self._editor.read_only:
            return joined((hint("esc", "done editing"), hint("^z", "undo")), gap="  ")
        hints = [_CHOICES[0], ("e", "edit"), *_CHOICES[1:], ("y", "copy"), ("esc", "cancel")]
        return joined((hint(*each) for each in hints), gap="  ")

    def on_mount(self) -> None:
        self.on_text_area_changed()

    def on_text_area_changed(self) -> None:
        instead = f", in place of {formats.tokens(self._window)}" if self._window else ""
        self._editor.border_subtitle = f"~{formats.tokens(estimate(self.text))} tokens{instead}"

    def action_edit(self) -> None:
        self._set_editing(True)

    def action_back(self) -> None:
        if self._editor.read_only:
            self.dismiss()
        else:
            self._set_editing(False)

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.text)
        self.notify("Copied the brief.")

    def _set_editing(self, editing: bool) -> None:
        self._editor.read_only = not editing
        self._choices = () if editing else _CHOICES
        self.query_one(".keys", Static).update(self.content(self.keys()))
