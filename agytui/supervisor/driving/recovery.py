"""The ways past a quota wall, and which of them may be taken with nobody there."""

from collections.abc import Sequence

from msgspec import Struct

from agytui.accounts import rules
from agytui.accounts.pool import Account, Pool
from agytui.accounts.scheduler import blocking, propose_account, propose_model
from agytui.accounts.standing import Facts
from agytui.agy.session import Choice
from agytui.config.loading import current_config
from agytui.continuity.planning.models import tier_of

ATTEMPTS = 3
"""How often one prompt is taken up again unattended."""
RETRY_PAUSES = (5.0, 15.0, 30.0)
AFTER_RESET = 10.0


class Remedies(Struct, frozen=True):
    bucket: str
    """What ran out."""
    resets_at: float | None
    model: Choice | None
    account: Account | None


def remedies(
    pool: Pool, known: Sequence[Facts], model: str, models: Sequence[Choice], now: float, *, unattended: bool
) -> Remedies:
    """For the active account, which has just hit a wall with this model."""
    active = pool.current
    own = next(facts for facts in known if facts.account.id == active.id)
    others = [f for f in known if f is not own and (not unattended or rules.may_rotate(active, f.account))]
    routing = current_config().routing
    # The nearest in ability first, and of two equally near, the cheaper.
    tiers = {choice.value: tier_of(choice.value, routing) - tier_of(model, routing) for choice in models}
    nearest = sorted(models, key=lambda choice: (abs(tiers[choice.value]), tiers[choice.value]))
    offered = {choice.value: choice for choice in nearest if choice.value not in pool.hidden_models}
    bar = blocking(own, model, now)
    return Remedies(
        bar.label if bar else model,
        bar.resets_at if bar else None,
        offered.get(propose_model(own, offered, now) or "") if bar else None,
        propose_account(others, active.id, pool.pinned, model, now),
    )
