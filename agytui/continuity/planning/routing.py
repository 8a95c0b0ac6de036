"""Proposes the cheapest model that fits a prompt and the quota. It changes nothing."""

from collections.abc import Mapping
from typing import NamedTuple

from agytui import formats
from agytui.continuity.classifier.task_cues import Task
from agytui.continuity.classifier.tasks import Classed
from agytui.continuity.planning import habits
from agytui.continuity.planning.forecast import Forecast
from agytui.continuity.planning.models import Model, Tier, find, nearest_effort
from agytui.continuity.planning.outlook import Outlook, Place
from agytui.continuity.planning.preflight import SEVERITY, Fit

NEEDS: dict[Task, tuple[Tier, str]] = {
    "edit": (Tier.LIGHT, "low"),
    "file": (Tier.STANDARD, "medium"),
    "architecture": (Tier.DEEP, "medium"),
    "debug": (Tier.DEEP, "high"),
}
CHEAPEST = "the cheapest that fits"
_WORTH_A_SWITCH = 0.8
"""A model that fits is left only for one that costs less than this much of it."""


class Route(NamedTuple):
    model: Model
    effort: str
    reason: str

    def __str__(self) -> str:
        return f"{self.model.short_name} {self.effort}".strip()


def route(
    classed: Classed, fits: Mapping[Model, Fit], range_: Forecast, outlook: Outlook, place: Place
) -> Route | None:
    """`fits` has every model on offer, in agy's order. None if there is none."""
    tier, effort = NEEDS[classed.task]
    current = find(fits, place.model)
    journal = outlook.journal if outlook.config.routing.learn else ()
    if current and not classed.why and _usable(fits[current]):
        return Route(current, place.effort, "no cause to change")
    usual = habits.usual(journal, classed.task)
    if usual and (own := find(fits, usual.model)) and _usable(fits[own]):
        return Route(own, nearest_effort(own, usual.effort or effort), "your usual choice")
    reason = CHEAPEST
    while tier < Tier.DEEP and habits.struggles(journal, classed.task, tier):
        tier, reason = Tier(tier + 1), "lighter ones struggled"

    def rank(model: Model) -> tuple[bool, bool, int, int, float]:
        fit, short = fits[model], max(0, tier - outlook.tier(model))
        cost = fit.cost * (_WORTH_A_SWITCH if model == current else 1)
        return fit.verdict == "stop", not _usable(fit), short, SEVERITY[fit.verdict], cost

    best = min(fits, key=rank, default=None)
    if best is None:
        return None
    ideal = min(fits, key=lambda model: (rank(model)[2], rank(model)[4]))
    if fits[best].verdict == "stop":
        best, reason = ideal, "no model has enough left"
    elif best != ideal:
        reason = _why_not(ideal, fits[ideal])
    elif outlook.tier(best) < tier:
        reason = "the strongest on offer"
    elif fits[best].warm and any(tier <= outlook.tier(model) < outlook.tier(best) for model in fits):
        reason = f"keeps a {formats.tokens(range_.carried)} warm cache"
    elif current and best != current and fits[current].warm:
        reason = f"worth losing a {formats.tokens(range_.carried)} cache"
    return Route(best, nearest_effort(best, "high" if outlook.tier(best) < tier else effort), reason)


def fallback(fits: Mapping[Model, Fit], own: Fit, outlook: Outlook, task: Task) -> Route | None:
    """For a turn that may not fit on its `own` model: the most able of those that do better, and no heavier."""
    tier, effort = NEEDS[task]
    current = find(fits, own.model)
    better = [m for m, fit in fits.items() if SEVERITY[fit.verdict] < SEVERITY[own.verdict] and _usable(fit)]
    lighter = [m for m, fit in fits.items() if fit.cost < own.cost * _WORTH_A_SWITCH and _usable(fit)]
    best = min(
        (model for model in better or lighter if model != current),
        key=lambda model: (SEVERITY[fits[model].verdict], max(0, tier - outlook.tier(model)), fits[model].cost),
        default=None,
    )
    return Route(best, nearest_effort(best, "high" if outlook.tier(best) < tier else effort), "") if best else None


def _usable(fit: Fit) -> bool:
    return fit.verdict != "stop" and all(work != "reasoning" for work, _ in fit.spent_shares)


def _why_not(model: Model, fit: Fit) -> str:
    limit = fit.limit
    if any(work == "reasoning" for work, _ in fit.spent_shares):
        return "reasoning share spent"
    if limit is None or limit.need is None:
        return f"{model.short_name} may not fit"
    if limit.kind == "reserve":
        return f"{model.short_name} would reach the reserve"
    return f"{limit.need.stock.bar.label} is {'low' if limit.left else 'spent'}"
