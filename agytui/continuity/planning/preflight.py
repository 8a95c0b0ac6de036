"""Whether a turn on a model fits what is left: the quota, the reserve, its share and the token budgets."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from agytui.continuity.planning import shares
from agytui.continuity.planning.forecast import Forecast
from agytui.continuity.planning.models import key_of, tier_of, weight
from agytui.continuity.planning.outlook import Outlook, Place
from agytui.continuity.planning.pace import Stock, Work
from agytui.formats import MINUTE

Verdict = Literal["go", "warn", "stop"]
Kind = Literal["quota", "reserve", "share", "turn", "conversation"]

SEVERITY: dict[Verdict, int] = {"go": 0, "warn": 1, "stop": 2}
_GUESS_MARGIN = 3
"""While a bucket's size is a guess, a turn is stopped only if it would not fit one this many times as large."""


class Need(NamedTuple):
    """The part of a bucket that a turn may take."""

    stock: Stock
    low: float
    typical: float
    high: float


class Limit(NamedTuple):
    verdict: Verdict
    kind: Kind
    left: float
    """A part of the bucket, or tokens."""
    need: Need | None = None


class Fit(NamedTuple):
    model: str
    cost: float
    """Of a typical turn, in list-price dollars corrected by what the readings have shown."""
    warm: bool
    need: Need | None
    """In the tightest bucket. None if no quota is known."""
    limit: Limit | None
    """The worst one that it comes near."""
    spent_shares: tuple[tuple[Work, Stock], ...] = ()
    credits: bool = False
    """It could run past the quota, and on into paid credits."""

    @property
    def verdict(self) -> Verdict:
        return self.limit.verdict if self.limit else "go"


def fit(model: str, range_: Forecast, outlook: Outlook, place: Place, now: float) -> Fit:
    routing, key = outlook.config.routing, key_of(model)
    recent = now - place.cached_at < routing.cache_minutes * MINUTE
    warm = bool(place.context) and recent and key == key_of(place.cached_model)
    tier = tier_of(model or "unknown", routing)
    dollars = sorted(weight(usage if warm else range_.cold(usage), model or "unknown", routing) for usage in range_[:3])
    stocks = outlook.stocks_of(model)
    needs = [Need(s, *(s.rate.of(key, part) for part in dollars)) for s in stocks if s.left is not None]
    work = shares.work_of(tier)
    spent = tuple(found for need in needs for found in _spent_shares(need, work, outlook))
    limits = [limit for need in needs for limit in _bucket_limits(need, outlook)]
    limits += _token_limits(range_, outlook, place)
    # Only reasoning has a next share to fall back on. The others borrow, so that work never stops for a share.
    limits += (Limit("warn", "share", 0, n) for n in needs if work == "reasoning" and (work, n.stock) in spent)
    tightest = max(needs, key=_tightness, default=None)
    return Fit(
        model,
        dollars[1] * (tightest.stock.rate.factors.get(key, 1) if tightest else 1),
        warm,
        tightest,
        max(limits, key=lambda limit: (SEVERITY[limit.verdict], limit.need is tightest), default=None),
        spent,
        outlook.credits and any(_could_empty(need) for need in needs),
    )


def _tightness(need: Need) -> tuple[bool, float]:
    """Of two spent buckets, the one that comes back last."""
    left = need.stock.left
    return (False, need.high / left) if left else (True, need.stock.bar.resets_at or 0)


def _could_empty(need: Need) -> bool:
    return need.high * (1 if need.stock.rate.learned else _GUESS_MARGIN) >= (need.stock.left or 0)


def _bucket_limits(need: Need, outlook: Outlook) -> Iterator[Limit]:
    stock, held = need.stock, shares.reserve(need.stock, outlook.budgets)
    margin = 1 if stock.rate.learned else _GUESS_MARGIN
    amounts: dict[Kind, float] = {"quota": stock.left or 0, "reserve": max(0, (stock.left or 0) - held)}
    for kind, left in amounts.items():
        if need.typical > left * margin:
            yield Limit("stop", kind, left, need)
        elif need.high >= left * outlook.config.preflight.warn_at:
            yield Limit("warn", kind, left, need)


def _token_limits(range_: Forecast, outlook: Outlook, place: Place) -> Iterator[Limit]:
    """A breaker holds these during the turn, so only a typical turn's size is worth a question."""
    breakers = outlook.config.breakers
    budgets: tuple[tuple[Kind, int, int], ...] = (
        ("turn", breakers.turn_budget, 0),
        ("conversation", breakers.conversation_budget, place.spent),
    )
    for kind, budget, spent in budgets:
        left = max(0, budget - spent)
        if budget and range_.typical.total >= left * outlook.config.preflight.warn_at:
            yield Limit("stop" if range_.typical.total > left else "warn", kind, left)


def _spent_shares(need: Need, work: Work, outlook: Outlook) -> Iterator[tuple[Work, Stock]]:
    if shares.has_shares(outlook.budgets) and need.stock.left:
        left = shares.allowances(need.stock, outlook.budgets, {work, *outlook.works_in(need.stock)})
        if left[work] < need.typical:
            yield work, need.stock
        if not left["background"] and need.stock.used.get("background"):
            yield "background", need.stock
