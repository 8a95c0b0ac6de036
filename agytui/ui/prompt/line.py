"""The line above the prompt: where a prompt would go or what Tab would complete, and below it the advice."""

from typing import TYPE_CHECKING

from rich.text import Text

from agytui import formats
from agytui.ui.lines import joined, spread
from agytui.ui.pane import Pane

if TYPE_CHECKING:
    from agytui.continuity.planning.advice import Advice

_VERDICT_STYLES = {"go": "muted", "warn": "warn", "stop": "bad"}


class PromptLine(Pane):
    completions: tuple[str, ...] = ()

    def lines(self, width: int, now: float) -> list[Text]:
        steering = self.scene.driving.phase in ("working", "waiting")
        advice = None if steering else self.scene.advice
        return self._heading(width) + ([_advice_line(advice, width)] if advice else [])

    def _heading(self, width: int) -> list[Text]:
        if self.completions:
            first, *rest = self.completions
            return [
                Text.assemble(
                    (" tab ", "key"), joined((Text(first, "bold"), *(Text(c, "muted") for c in rest)), width - 6, "  ")
                )
            ]
        driving = self.scene.driving
        if driving.phase in ("working", "waiting"):
            where = "Steer agy…"
        elif not driving.path:
            where = "Ask agy, in a new conversation…"
        else:
            where = "Ask agy…" if self.scene.is_driven else "Ask agy, in your open conversation…"
        folder, room = formats.short_path(driving.workspace), max(8, width // 2 - len(driving.mode) - 9)
        mode = Text(f"{driving.mode} mode", "muted" if driving.mode in ("default", "plan") else "warn")
        right = joined((Text(folder if len(folder) <= room else f"…{folder[1 - room :]}", "muted"), mode))
        return [spread(Text.assemble((" > ", "key"), (where, "muted")), right + " ", width)]

    async def on_click(self) -> None:
        await self.app.run_action("prompt")


def _advice_line(advice: "Advice", width: int) -> Text:
    """The reason is the first to give way."""
    from agytui.continuity.planning import plan_wording, routing

    route = advice.route if advice.classed.why or advice.place.model else None
    fit = advice.routed if route else advice.own
    in_quota = fit.need and fit.need.stock.rate.learned and fit.need.stock.left
    amount = plan_wording.part(fit.need) if fit.need and in_quota else plan_wording.tokens(advice.forecast)
    left = Text(f"   {advice.classed.name if advice.classed.why else 'no clear class'}")
    if route and advice.switches:
        left.append_tokens([(" → ", "muted"), (str(route), "accent"), (" ^t", "key")])
    elif route:
        left.append(f" · stay on {route.model.short_name}")
    if width < 100:
        reason = route.reason if route and route.reason != routing.CHEAPEST else advice.classed.why
    else:
        reason, amount = plan_wording.reason(advice), f"likely {amount}"
    left.append(f"  {reason}", "muted")
    return spread(left, Text(f" {amount} ", _VERDICT_STYLES[fit.verdict]), width)
