"""The last line: the keys that matter now."""

from rich.text import Text

from agytui.ui.lines import hint, joined, spread
from agytui.ui.pane import Pane


class KeyBar(Pane):
    def lines(self, width: int, now: float) -> list[Text]:
        scene = self.scene
        keys = [("↑↓", "move"), ("enter", "unfold"), ("y", "copy"), ("n", "next")] if scene.viewed else []
        if not scene.demo:
            keys += [("C", "connect")] * (not scene.survey.connected) + [("D", "demo")] * (not scene.viewed)
        keys += [("e", "events"), ("[ ]", "compactions"), ("t", "theme")]
        always = joined((hint("?", "help"), hint("q", "quit")), gap="  ") + " "
        shown = joined((hint(*key) for key in keys), width - always.cell_len - 3, gap="  ")
        return [spread(Text(" ") + shown, always, width)]
