"""Dialogs: text answered with one key, a list to pick from, and a line to type."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.timer import Timer
from textual.widgets import Input, OptionList, Static

from agytui.ui.lines import hint, joined

QUIET_SECONDS = 0.6


class Choice(NamedTuple):
    key: str
    label: str


class Dialog(ModalScreen[str | None]):
    """Its result is the key of the choice that was made, or None."""

    BINDINGS = [
        Binding("escape", "dismiss", "Close"),
        Binding("j", "move('cursor_down', 'scroll_down')", "Down"),
        Binding("k", "move('cursor_up', 'scroll_up')", "Up"),
        Binding("g", "move('first', 'scroll_home')", "To the start"),
        Binding("G", "move('last', 'scroll_end')", "To the end"),
        Binding("ctrl+d", "move('page_down', 'page_down')", "Page down"),
        Binding("ctrl+u", "move('page_up', 'page_up')", "Page up"),
    ]

    def __init__(
        self,
        title: str,
        body: Iterable[Text] = (),
        choices: Sequence[Choice] = (),
        stray_keys: Callable[[str], object] | None = None,
    ) -> None:
        """A dialog that opens by itself takes no answer until the keyboard is quiet; `stray_keys` gets the typing."""
        super().__init__()
        self._title = title
        self._body = Text("\n").join(body)
        self._choices = choices
        self.opened_itself = stray_keys is not None
        self._stray_keys = stray_keys
        self._quiet: Timer | None = None

    def compose(self) -> ComposeResult:
        with Vertical() as frame:
            frame.border_title = Content(self._title)
            if self._body:
                yield VerticalScroll(Static(self.content(self._body)), can_focus=type(self) is Dialog)
            yield from self.controls()
            yield Static(self.content(Text("…") if self._stray_keys else self.keys()), classes="keys")

    def controls(self) -> ComposeResult:
        yield from ()

    def keys(self) -> Text:
        hints = [*(hint(*choice) for choice in self._choices), hint("esc", "cancel" if self._choices else "close")]
        return joined(hints, gap="   " if sum(key.cell_len + 3 for key in hints) < 70 else "\n")

    def content(self, text: Text) -> Content:
        return Content.from_rich_text(text, self.app.console)

    def on_mount(self) -> None:
        if self._stray_keys:
            self._quiet = self.set_timer(QUIET_SECONDS, self._listen)

    def _listen(self) -> None:
        self._stray_keys = None
        self.query_one(".keys", Static).update(self.content(self.keys()))

    async def action_move(self, in_list: str, in_text: str) -> None:
        if self.focused:
            await self.focused.run_action(in_list if isinstance(self.focused, OptionList) else in_text)

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """Typing that strays in here must not reach the keys that work anywhere."""
        return bool(self._stray_keys and character and character.isprintable())

    def on_key(self, event: events.Key) -> None:
        chosen = next((choice.key for choice in self._choices if choice.key in (event.key, event.character)), None)
        if self._stray_keys and self._quiet:
            self._quiet.stop()
            self._quiet = self.set_timer(QUIET_SECONDS, self._listen)
            self._stray_keys(event.character or "" if event.is_printable else "")
        elif chosen or (event.key == "q" and type(self) is Dialog and not self._choices):
            self.dismiss(chosen)
        else:
            return
        event.stop()
        event.prevent_default()


class Picker(Dialog):
    """Its result is the key of a row, or of a choice; `row` is then the row under the cursor."""

    def __init__(
        self,
        title: str,
        rows: Sequence[tuple[str, Text]],
        current: str = "",
        body: Iterable[Text] = (),
        choices: Sequence[Choice] = (),
    ) -> None:
        super().__init__(title, body, choices)
        self._rows = rows
        self.row = current if current in dict(rows) else rows[0][0]

    def controls(self) -> ComposeResult:
        options = OptionList(*(self.content(text) for _, text in self._rows))
        options.highlighted = [key for key, _ in self._rows].index(self.row)
        yield options

    def keys(self) -> Text:
        return joined((hint("enter", "choose"), super().keys()), gap="   ")

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self.row = self._rows[event.option_index][0]

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.row = self._rows[event.option_index][0]
        self.dismiss(self.row)


class Question(Dialog):
    """Its result is what was typed."""

    def __init__(self, title: str, question: str, value: str = "", *, secret: bool = False) -> None:
        super().__init__(title, [Text(question)])
        self._input = Input(value, password=secret, compact=True)

    def controls(self) -> ComposeResult:
        yield self._input

    def keys(self) -> Text:
        return joined((hint("enter", "done"), hint("esc", "cancel")), gap="   ")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value)
