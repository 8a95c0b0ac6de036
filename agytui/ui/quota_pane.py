"""A bar for each bucket that the account has."""

from rich.text import Text

from agytui.accounts import wording
from agytui.accounts.standing import Bar, bars
from agytui.ui.lines import hint, level
from agytui.ui.pane import Pane

_LABEL = 11
_FULL_WORDING = 34


class QuotaPane(Pane):
    def titles(self, now: float) -> tuple[str, str]:
        facts = self.scene.facts
        age = wording.age(facts.reading, now).removesuffix(", stale") if facts else ""
        stale = facts and wording.is_stale(facts.reading, now)
        return " · ".join(filter(None, ("Quota left", age))), "stale · a agy · u ask" * bool(stale)

    def lines(self, width: int, now: float) -> list[Text]:
        facts = self.scene.facts
        if facts is None:
            return [Text("Looking…", "muted")]
        stale = wording.is_stale(facts.reading, now)
        lines = [line for bar in bars(facts, now) for line in self._bar(bar, width, now, stale)]
        if facts.reading.buckets:
            return lines
        if facts.account.kind != "personal":
            return lines + self.paragraph("This kind of account has no quota buckets.", width)
        first = hint("a", "open agy for one") if self.scene.survey.connected else hint("C", "connect the status line")
        return [*lines, Text("No reading yet.", "muted"), first, hint("u", "let agytui ask agy")]

    def _bar(self, bar: Bar, width: int, now: float, stale: bool) -> list[Text]:
        style = "bad" if bar.blocked else "muted" if stale or bar.remaining is None else level(1 - bar.remaining)
        filled, empty = wording.drawn(bar, max(3, width - _LABEL - 6))
        label = Text(bar.label)
        label.truncate(_LABEL, overflow="ellipsis", pad=True)
        gauge = Text.assemble(label, " ", (filled, style), (empty, "rule"), (f" {wording.figure(bar):>4}", style))
        reset = wording.reset(bar, now, brief=width < _FULL_WORDING)
        return [gauge, Text(reset.rjust(width), "bad" if bar.blocked else "muted")]
