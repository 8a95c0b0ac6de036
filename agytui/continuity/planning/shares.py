"""Separate budgets: each kind of work has a share of every bucket that it can draw on."""

from collections.abc import Collection, Mapping
from typing import get_args

from msgspec.structs import replace

from agytui.config.schema import Budgets
from agytui.continuity.planning.models import Tier
from agytui.continuity.planning.pace import Stock, Work

WORKS: tuple[Work, ...] = get_args(Work)
SENSIBLE = Budgets(reasoning=0.5, fast=0.35, background=0.15)


def work_of(tier: Tier) -> Work:
    return "reasoning" if tier == Tier.DEEP else "fast"


def has_shares(budgets: Budgets) -> bool:
    return any(getattr(budgets, work) for work in WORKS)


def in_force(configured: Budgets, chosen: Budgets) -> Budgets:
    """What the person wrote in `config.toml` comes before what they chose with a key."""
    shares = configured if has_shares(configured) else chosen
    return replace(shares, weekly_reserve=configured.weekly_reserve or chosen.weekly_reserve)


def shares(budgets: Budgets, works: Collection[Work] = WORKS) -> dict[Work, float]:
    """Those not set divide the rest. In a bucket that only some `works` can use, they divide the others' shares."""
    given: dict[Work, float] = {work: getattr(budgets, work) for work in WORKS}
    unset = [work for work in WORKS if not given[work]]
    given |= {work: max(0, 1 - sum(given.values())) / len(unset) for work in unset}
    present = sum(given[work] for work in works)
    scale = sum(given.values()) / present if present else 0
    return {work: given[work] * scale for work in WORKS if work in works} if has_shares(budgets) else {}


def reserve(stock: Stock, budgets: Budgets) -> float:
    return budgets.weekly_reserve if stock.bar.window == "week" else 0


def allowances(stock: Stock, budgets: Budgets, works: Collection[Work]) -> dict[Work, float]:
    """The part of the bucket that each kind of work may still take. Empty with no shares, or with no reading."""
    if stock.left is None:
        return {}
    open_to_all = 1 - reserve(stock, budgets)
    return {
        work: max(0, share * open_to_all - stock.used.get(work, 0)) for work, share in shares(budgets, works).items()
    }


def attribute(stock: Stock, taken: Mapping[Work, float]) -> dict[Work, float]:
    """What the ledger says each kind has `taken`, but no more than is really gone. Use elsewhere is nobody's."""
    gone, counted = 1 - (stock.left or 0), sum(taken.values())
    if stock.left is None or not counted:
        return {}
    scale = min(1, gone / counted)
    return {work: part * scale for work, part in taken.items()}
