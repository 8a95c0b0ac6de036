"""A bar for each bucket that the account has, with its pace and an estimate between readings."""

from typing import TYPE_CHECKING

from msgspec.structs import replace
from rich.text import Text

from agytui import formats
from agytui.accounts import wording
from agytui.accounts.standing import Bar, bars
from agytui.ui.lines import hint, level
from agytui.ui.pane import Pane

if TYPE_CHECKING:
    from agytui.continuity.planning.pace import Stock

_STALE = "stale · {plain_agy} agy · {refresh} ask"
_LABEL = 11
_FULL_WORDING = 34


class QuotaPane(Pane):
    def titles(self, now: float) -> tuple[str, str]:
        facts = self.scene.facts
        age = wording.age(facts.reading, now).removesuffix(", stale") if facts else ""
        stale = facts and wording.is_stale(facts.reading, now)
        estimated = facts and any(self._estimate(bar) != bar for bar in bars(facts, now))
        note = self.scene.keys.fill(_STALE) if stale else "~ estimated since" if estimated else ""
        return " · ".join(filter(None, ("Quota left", age))), note

    def lines(self, width: int, now: float) -> list[Text]:
        facts = self.scene.facts
        if facts is None:
            return [Text("Looking…", "muted")]
        stale = wording.is_stale(facts.reading, now)
        shown = bars(facts, now)
        paced = [stock for stock in self.scene.stocks if stock.pace and stock.bar in shown]
        if not self.roomy:  # only the first to run out, or else the fastest
            paced = sorted(paced, key=_urgency)[:1]
        lines = []
        for bar in shown:
            lines += self._bar(bar, width, now, stale)
            lines += (_pace_line(stock, width, now) for stock in paced if stock.bar == bar)
        if facts.reading.buckets:
            return lines
        if facts.account.kind != "personal":
            return lines + self.paragraph("This kind of account has no quota buckets.", width)
        keys = self.scene.keys
        first = hint(keys["connect"], "connect the status line")
        if self.scene.survey.connected:
            first = hint(keys["plain_agy"], "open agy for one")
        return [*lines, Text("No reading yet.", "muted"), first, hint(keys["refresh"], "let agytui ask agy")]

    def _estimate(self, bar: Bar) -> Bar:
        """The bar itself, unless enough has been spent since its reading to change the figure."""
        likely = next((replace(bar, remaining=s.left) for s in self.scene.stocks if s.bar == bar and s.estimated), bar)
        return likely if wording.figure(likely) != wording.figure(bar) else bar

    def _bar(self, read: Bar, width: int, now: float, stale: bool) -> list[Text]:
        bar = self._estimate(read)
        figure = formats.roughly(wording.figure(bar), bar != read)
        style = "bad" if bar.blocked else "muted" if stale or bar.remaining is None else level(1 - bar.remaining)
        filled, empty = wording.drawn(bar, max(3, width - _LABEL - 6))
        label = Text(bar.label)
        label.truncate(_LABEL, overflow="ellipsis", pad=True)
        gauge = Text.assemble(label, " ", (filled, style), (empty, "rule"), (f" {figure:>4}", style))
        reset = wording.reset(bar, now, brief=width < _FULL_WORDING)
        if bar != read:
            reset = f"read {wording.figure(read)} · {reset.partition(' · ')[0]}"
        if bar.remaining == 1 and not (self.roomy or bar.blocked):  # a full bucket's reset matters least
            return [gauge]
        return [gauge, Text(reset.rjust(width), "bad" if bar.blocked else "muted")]


def _urgency(stock: "Stock") -> tuple[float, float]:
    return (stock.pace.out_at or float("inf"), -stock.pace.per_second) if stock.pace else (0, 0)


def _pace_line(stock: "Stock", width: int, now: float) -> Text:
    from agytui.continuity.planning import plan_wording

    said = f"{plan_wording.burn(stock)} · {plan_wording.run_out(stock, now)}"
    return Text(said.rjust(width), "warn" if stock.pace and stock.pace.out_at else "muted")
