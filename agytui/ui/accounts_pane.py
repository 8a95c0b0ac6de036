"""The accounts, each with its state and its tightest bucket."""

from rich.text import Text

from agytui import formats
from agytui.accounts import wording
from agytui.accounts.standing import Facts, bars, state, tightest
from agytui.ui.lines import level, spread
from agytui.ui.pane import Pane


class AccountsPane(Pane):
    def titles(self, now: float) -> tuple[str, str]:
        return "Accounts", ""

    def lines(self, width: int, now: float) -> list[Text]:
        lines = []
        for number, facts in enumerate(self.scene.survey.accounts, 1):
            active = facts is self.scene.facts
            name = Text.assemble(("▶ " if active else "  ", "accent"), (f"{number} ", "muted"))
            name.append(facts.account.name, "bold" if active else "")
            lines.append(spread(name, self._summary(facts, now), width))
            if facts.reading.email and self.roomy:
                lines.append(Text(f"    {facts.reading.email}", "muted"))
        return lines or [Text("Looking…", "muted")]

    def _summary(self, facts: Facts, now: float) -> Text:
        shown = bars(facts, now)
        bar = tightest(shown, self.scene.model) or tightest(shown)
        if bar is None:
            return Text("no reading", "muted")
        if bar.blocked:
            return Text(f"back {formats.clock(bar.resets_at, now)}" if bar.resets_at else "blocked", "bad")
        stale = wording.is_stale(facts.reading, now)
        return Text.assemble(
            ("stale" if stale else state(shown), "muted"),
            (f" {wording.figure(bar):>4}", level(1 - (bar.remaining or 0))),
        )
