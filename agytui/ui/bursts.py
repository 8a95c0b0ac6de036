"""Keys can come in a burst, as over SSH. Textual then does some things out of order, or twice."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from textual import events
from textual.await_complete import AwaitComplete
from textual.message_pump import MessagePump
from textual.screen import Screen
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Input, OptionList

Result = TypeVar("Result")


class ClosesOnce(Screen[Result]):
    def dismiss(self, result: Result | None = None) -> AwaitComplete:
        """Textual would pop whichever screen is on top, and crash on a second result."""
        return super().dismiss(result) if self.is_active else AwaitComplete()


async def run_in_order(editor: Widget, event: events.Key) -> None:
    """Runs an editor's own binding at once. Left to Textual, a Backspace or Enter comes after the letters behind it."""
    active = None if event.is_printable else editor.screen.active_bindings.get(event.key)
    if not (active and active.node is editor):
        return
    # If a dialog has opened meanwhile, an action for "the screen" would go to that.
    if not editor.screen.is_active or await editor.app.run_action(active.binding.action, editor):
        event.stop()
        event.prevent_default()


class Options(OptionList):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return can_do(self, action)


def can_do(options: OptionList, action: str) -> bool:
    """Textual crashes on paging through a list that has no room, or has not been laid out yet."""
    return bool(options.scrollable_content_region) or not action.startswith("page_")


class LineEditor(Input):
    async def on_key(self, event: events.Key) -> None:
        await run_in_order(self, event)


class Debounce:
    """Calls back once `restart` has not been called for a while."""

    def __init__(self, owner: MessagePump, seconds: float, callback: Callable[[], object]) -> None:
        self._start = partial(owner.set_timer, seconds, callback)
        self._timer: Timer | None = None

    def restart(self) -> None:
        if self._timer:
            self._timer.stop()
        self._timer = self._start()
