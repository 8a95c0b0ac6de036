"""The last line: the keys that matter now."""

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
        scene, running = self.scene, self.scene.driving.phase != "idle"
        if self.screen.has_class("-typing"):
            typing = [*[("ctrl+c", "cancel")] * running, *_TYPING]
            return [key_line([hint(*key) for key in typing], [], width)]
        in_accounts = isinstance(self.screen.focused, AccountsPane)
        keys = [
            *[hint("enter", "switch"), self._hint("accounts", "menu"), self._hint("add_account", "add")] * in_accounts,
            *[self._hint("cancel")] * running,
            self._hint("prompt"),
            *(self._hint("parked", _countdown(task, now)) for task in scene.driving.waiting[:1]),
            *[self._hint("resume")] * bool(scene.viewed and not scene.is_driven),
            *[hint("1-9", "account")] * (len(scene.survey.accounts) > 1),
            *[self._hint("connect")] * (not scene.survey.connected),
            *(self._hint(action) for action in _USUAL if not (in_accounts and action == "accounts")),
        ]
        return [key_line(keys, [self._hint("help"), self._hint("quit")], width)]

    def _hint(self, action: str, words: str = "") -> Text:
        return hint(self.scene.keys[action], words or action)


def _countdown(task: Parked, now: float) -> str:
    left = (task.resets_at or 0) - now
    return f"parked, back in {formats.span(left)}" if left > 0 else "parked task"
