"""The last line: the keys that matter now."""

from collections.abc import Iterator

from rich.text import Text

from agytui import formats
from agytui.continuity.parking import Parked
from agytui.ui.lines import hint, key_line
from agytui.ui.pane import Pane
from agytui.ui.panes.accounts import AccountsPane

_USUAL = ("history", "checkpoints", "handoff", "model", "accounts", "insight", "next", "events", "palette")
_TYPING = (("enter", "send"), ("esc", "leave"), ("ctrl+j", "new line"), ("@", "file"), ("alt+1-9", "account"))


class KeyBar(Pane):
    def lines(self, width: int, now: float) -> list[Text]:
        if self.screen.has_class("-typing"):
            typing = _TYPING if self.scene.driving.phase == "idle" else (("ctrl+c", "cancel"), *_TYPING)
            return [key_line([hint(*key) for key in typing], [], width)]
        return [key_line(list(self._hints(now)), [self._hint("help"), self._hint("quit")], width)]

    def _hints(self, now: float) -> Iterator[Text]:
        """The most pressing first, since the last give way."""
        scene, in_accounts = self.scene, isinstance(self.screen.focused, AccountsPane)
        if in_accounts:
            yield from (hint("enter", "switch"), self._hint("accounts", "menu"), self._hint("add_account", "add"))
        if scene.driving.phase != "idle":
            yield self._hint("cancel")
        yield self._hint("prompt")
        if scene.driving.waiting:
            yield self._hint("parked", _countdown(scene.driving.waiting[0], now))
        if scene.viewed and not scene.is_driven:
            yield self._hint("resume")
        if len(scene.survey.accounts) > 1:
            yield hint("1-9", "account")
        if not scene.survey.connected:
            yield self._hint("connect")
        yield from (self._hint(action) for action in _USUAL if not (in_accounts and action == "accounts"))

    def _hint(self, action: str, words: str = "") -> Text:
        return hint(self.scene.keys[action], words or action)


def _countdown(task: Parked, now: float) -> str:
    left = (task.resets_at or 0) - now
    return f"parked, back in {formats.span(left)}" if left > 0 else "parked task"
