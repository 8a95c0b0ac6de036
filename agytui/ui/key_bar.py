"""The last line: the keys that matter now."""

from rich.text import Text

from agytui import formats
from agytui.continuity.parking import Parked
from agytui.ui.lines import hint, joined, spread
from agytui.ui.pane import Pane


class KeyBar(Pane):
    def lines(self, width: int, now: float) -> list[Text]:
        scene = self.scene
        keys = [("x", "cancel")] * (scene.driving.phase != "idle") + [("i", "prompt")]
        keys += [("W", _countdown(task, now)) for task in scene.driving.waiting[:1]]
        keys += [("r", "resume")] * bool(scene.viewed and not scene.is_driven)
        keys += [("1-9", "account")] * (len(scene.survey.accounts) > 1)
        keys += [("C", "connect")] * (not scene.survey.connected)
        keys += [("A", "accounts"), ("m", "model"), ("n", "next"), ("enter", "unfold"), ("e", "events"), ("a", "agy")]
        if self.screen.has_class("-typing"):
            typing = [
                ("enter", "send"),
                ("esc", "leave"),
                ("ctrl+j", "new line"),
                ("@", "file"),
                ("alt+1-9", "account"),
            ]
            typing = [("ctrl+c", "cancel")] * (scene.driving.phase != "idle") + typing
            return [Text(" ") + joined((hint(*key) for key in typing), width - 2, gap="  ")]
        always = joined((hint("?", "help"), hint("q", "quit")), gap="  ") + " "
        shown = joined((hint(*key) for key in keys), width - always.cell_len - 3, gap="  ")
        return [spread(Text(" ") + shown, always, width)]


def _countdown(task: Parked, now: float) -> str:
    left = (task.resets_at or 0) - now
    return f"parked, back in {formats.span(left)}" if left > 0 else "parked task"
