"""Which account or model could go on when one is spent. It only proposes."""

import math
from collections.abc import Iterable, Sequence

from agytui.accounts.pool import Account
from agytui.accounts.standing import Bar, Facts, bars, pool_of, tightest


def blocking(facts: Facts, model: str, now: float) -> Bar | None:
    """The bucket that stops this model. Unknown quota stops nothing."""
    bar = tightest(bars(facts, now), model or "gemini")
    return bar if bar and bar.blocked else None


def propose_account(known: Sequence[Facts], active: str, pinned: str, model: str, now: float) -> Account | None:
    """The active account until it is spent; then only a pinned one; or else the one whose quota expires first."""
    able = [
        facts
        for facts in known
        if facts.account.enabled and not facts.account.trouble and not blocking(facts, model, now)
    ]
    for facts in able:
        if facts.account.id == active:
            return facts.account
    candidates = (facts for facts in able if pinned in ("", facts.account.id))
    best = min(candidates, key=lambda facts: _expiry(facts, model, now), default=None)
    return best.account if best else None


def propose_model(facts: Facts, models: Iterable[str], now: float) -> str | None:
    """The first that draws on a pool which is known to have quota, or at least not known to be spent."""
    shown = bars(facts, now)
    able = [model for model in models if not blocking(facts, model, now)]
    # With no reading, there is no telling whether Argon shares the Gemini pool.
    if not facts.reading.buckets and any(bar.pool != "3p" for bar in shown):
        able = [model for model in able if pool_of(model, shown) == "3p"]
    return next(iter(able), None)


def _expiry(facts: Facts, model: str, now: float) -> tuple[float, float, bool]:
    """Quota that is about to reset would go unused. Accounts billed by use come last."""
    shown = bars(facts, now)
    resets = {bar.window: bar.resets_at or math.inf for bar in shown if bar.pool == pool_of(model, shown)}
    return resets.get("week", math.inf), resets.get("5h", math.inf), facts.account.kind != "personal"
