"""The first line: who, which model, where, and what is going on."""

from rich.text import Text

from agytui import formats
from agytui.accounts.rules import halted
from agytui.conversations import wording
from agytui.ui.lines import joined, spread
from agytui.ui.pane import Pane

_STATE_STYLES = {"idle": "muted", "working": "good", "failed": "bad", "died": "bad"}


class TopBar(Pane):
    def lines(self, width: int, now: float) -> list[Text]:
        scene, facts = self.scene, self.scene.facts
        workspace = scene.viewed.conversation.workspace if scene.viewed else ""
        about = (facts.account.name, facts.reading.plan) if facts else ()
        left = Text.assemble(
            (" agytui ", "brand"),
            (" DEMO ", "badge") if scene.demo else "",
            (" PRIVATE ", "badge") if self.app.has_class("-private") else "",
            "  ",
            joined((*about, scene.model, formats.short_path(workspace))),
        )
        indexing = scene.indexing
        right = joined(
            (
                Text("mistake in settings", "bad") if self.app.has_class("-misconfigured") else "",
                Text(f"indexing {indexing.done:,} of {indexing.total:,}", "muted") if indexing.total else "",
                self._doing(now),
            )
        )
        return [spread(left, right + " ", width)]

    def _doing(self, now: float) -> Text:
        driving, state = self.scene.driving, self.scene.activity(now)
        if halted(self.scene.survey.pool):
            return Text("stopped", "bad")
        if driving.phase == "starting":
            return Text("starting agy", "good")
        if driving.phase == "paused":
            return Text(f"goes on in {formats.span(driving.since - now)}", "warn")
        return Text(wording.doing(state, now), _STATE_STYLES.get(state.state, "warn")) if state else Text()
