"""Dialogs: text answered with one key, a list to pick from, and a line to type."""

import importlib.resources
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from agytui.ui.bursts import ClosesOnce, Debounce, LineEditor, Options
from agytui.ui.key_names import read_key
from agytui.ui.lines import hanging, hint, joined

QUIET_SECONDS = 0.6
_HINTS_ROOM = 70
_WIDEST, _MARGINS = 90, 6  # as in app.tcss, with the border, the padding and the scroll bar


class Dismissed(Exception):
    """The person left a dialog, which ends its flow."""


def text_width(app: App[Any]) -> int:
    """For a body that wraps its own lines."""
    return min(app.size.width, _WIDEST) - _MARGINS


class Choice(NamedTuple):
    key: str
    label: str


class Dialog(ModalScreen[str | None], ClosesOnce[str | None]):
    """Its result is the key of the choice that was made, or None."""

    BINDINGS = [
        Binding("escape,q", "dismiss", "Close"),
        Binding("j", "move('cursor_down', 'scroll_down')", "Down"),
        Binding("k", "move('cursor_up', 'scroll_up')", "Up"),
        Binding("g", "move('first', 'scroll_home')", "To the start"),
        Binding("G", "move('last', 'scroll_end')", "To the end"),
        Binding("ctrl+d", "move('page_down', 'page_down')", "Page down"),
        Binding("ctrl+u", "move('page_up', 'page_up')", "Page up"),
    ]
    VERTICAL_BREAKPOINTS = [(0, "-low"), (12, "-medium")]
    LEAVING = ""
    """The word for Esc, if not the usual one."""
    CROWDED_GAP = "\n"
    """Between hints that are too long for a line."""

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
        self._quiet = Debounce(self, QUIET_SECONDS, self._listen)

    def compose(self) -> ComposeResult:
        body, controls = [Static(self.content(self._body))] if self._body else [], list(self.controls())
        hints = Static(self._hint_line(), classes="keys")
        frame = VerticalScroll(*body, *controls, hints, classes="frame", can_focus=not controls)
        frame.border_title = Content(self._title)
        yield frame

    def controls(self) -> ComposeResult:
        yield from ()

    def hints(self) -> Sequence[tuple[str, str]]:
        """Keys, each with a word or two."""
        return [*self._choices, ("esc", self.LEAVING or ("cancel" if self._choices else "close"))]

    def content(self, text: Text) -> Content:
        return Content.from_rich_text(text, self.app.console)

    def show_hints(self) -> None:
        self.query_one(".keys", Static).update(self._hint_line())

    def _hint_line(self) -> Content:
        if self._stray_keys:
            return Content("…")
        hints = [hint(*each) for each in self.hints()]
        fits = sum(each.cell_len + 3 for each in hints) < _HINTS_ROOM
        return self.content(joined(hints, gap="   " if fits else self.CROWDED_GAP))

    def on_mount(self) -> None:
        if self._stray_keys:
            self._quiet.restart()

    def _listen(self) -> None:
        self._stray_keys = None
        self.show_hints()

    async def action_move(self, in_list: str, in_text: str) -> None:
        if self.focused:
            await self.focused.run_action(in_list if isinstance(self.focused, OptionList) else in_text)

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """Typing that strays in here must not reach the keys that work anywhere."""
        return bool(self._stray_keys and character and character.isprintable())

    def on_key(self, event: events.Key) -> None:
        chosen = next((choice.key for choice in self._choices if read_key(choice.key) == event.key), None)
        if self._stray_keys:
            self._quiet.restart()
            self._stray_keys(event.character or "" if event.is_printable else "")
        elif chosen:
            self.dismiss(chosen)
        elif self.is_active:  # or else a key that was meant for it would act on another screen
            return
        event.stop()
        event.prevent_default()


class LargeDialog(Dialog):
    """It fills the screen."""

    CSS_PATH = str(importlib.resources.files("agytui_styles") / "large_dialogs.tcss")
    CROWDED_GAP = "  "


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
        options = Options(*(self.content(text) for _, text in self._rows))
        options.highlighted = [key for key, _ in self._rows].index(self.row)
        yield options

    def hints(self) -> Sequence[tuple[str, str]]:
        return [("enter", "choose"), *super().hints()]

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        self.row = self._rows[event.option_index][0]

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.row = self._rows[event.option_index][0]
        self.dismiss(self.row)


class Menu(Picker):
    """Choices that can be picked by their keys or with the cursor."""

    def __init__(self, title: str, body: Iterable[Text], choices: Sequence[Choice]) -> None:
        super().__init__(title, [(key, Text(label)) for key, label in choices], body=body, choices=choices)

    def controls(self) -> ComposeResult:
        yield Options(*(hanging(Text(key, "key"), label) for key, label in self._rows))

    def _hint_line(self) -> Content:
        return self.content(joined((hint("enter", "choose"), hint("esc", "cancel")), gap="   "))


class Question(Dialog):
    """Its result is what was typed."""

    def __init__(self, title: str, question: str, value: str = "", *, secret: bool = False) -> None:
        super().__init__(title, [Text(question)])
        self._input = LineEditor(value, password=secret, compact=True)

    def controls(self) -> ComposeResult:
        yield self._input

    def hints(self) -> Sequence[tuple[str, str]]:
        return ("enter", "done"), ("esc", "cancel")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value)
