"""What the first start says. It sits above the turn and does not stop the person from watching."""

from rich.text import Text

from agytui import formats
from agytui.ui.lines import hint, joined
from agytui.ui.pane import Pane


class Welcome(Pane):
    def titles(self, now: float) -> tuple[str, str]:
        return "Welcome", ""

    def lines(self, width: int, now: float) -> list[Text]:
        found = self.scene.found
        if found and found.conversations:
            places = " and ".join(formats.short_path(root) for root in found.roots)
            said = f"Found {formats.plural(found.conversations, 'conversation')} in {places}. agytui only reads there."
        elif self.scene.viewed:
            said = "This is your running agy. agytui only reads its files."
        else:
            said = "Found no agy conversations in ~/.gemini yet."
        keys = [hint(self.scene.keys["demo"], "play the demo"), hint("esc", "hide")]
        if not self.scene.survey.connected:
            keys.insert(0, hint(self.scene.keys["connect"], "connect quota"))
        return [*self.paragraph(said, width, ""), joined(keys, gap="   ")]
