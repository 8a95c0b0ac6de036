"""A dialog of text, closed or answered with one key."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from agytui.ui.lines import hint, joined


class Choice(NamedTuple):
    key: str
    label: str


class Dialog(ModalScreen[str | None]):
    """Its result is the key of the choice that was made, or None."""

    BINDINGS = [Binding("escape,q", "dismiss", "Close")]

    def __init__(self, title: str, body: Callable[[int], Iterable[Text]], choices: Sequence[Choice] = ()) -> None:
        """`body` gives the lines for a width."""
        super().__init__()
        self._title = title
        self._body = body
        self._choices = choices

    def compose(self) -> ComposeResult:
        console = self.app.console
        keys = [*(hint(*choice) for choice in self._choices), hint("esc", "cancel" if self._choices else "close")]
        body = Text("\n").join(self._body(min(self.app.size.width, 90) - 8))
        with Vertical() as frame:
            frame.border_title = Content(self._title)
            yield VerticalScroll(Static(Content.from_rich_text(body, console)))
            yield Static(Content.from_rich_text(joined(keys, gap="   "), console), classes="keys")

    def on_key(self, event: events.Key) -> None:
        if chosen := next((c.key for c in self._choices if c.key in (event.key, event.character)), None):
            event.stop()
            event.prevent_default()
            self.dismiss(chosen)
