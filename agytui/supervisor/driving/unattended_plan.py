"""Pre-flight with nobody to ask, for `agytui run`."""

import time
from pathlib import Path
from typing import NamedTuple

from agytui.accounts.pool import Account, load_accounts
from agytui.config.loading import load_config
from agytui.continuity.planning import plan_wording
from agytui.continuity.planning.habits import Sent
from agytui.continuity.planning.outlook import Outlook
from agytui.conversations.model import Conversation
from agytui.ledger import indexer, queries
from agytui.ledger.store import open_ledger
from agytui.supervisor import planner


class Clearance(NamedTuple):
    model: str
    """The slug to run on: the one asked for, or the next share's. Empty leaves it to agy."""
    notes: tuple[str, ...]
    """To be said before the turn."""
    refusal: str
    """Why nothing should be sent. Empty if it may go."""
    at_wall: bool
    """The refusal is that the quota itself is short, which waiting or another account can mend."""
    entry: Sent
    """For `planner.record_outcome`."""


def fresh_outlook(account: Account, progress: indexer.Progress | None = None) -> Outlook:
    """For a command: no dashboard may have kept the ledger current, and a mistake in the settings is an error."""
    config = load_config()
    with open_ledger() as db:
        indexer.update(db, load_accounts(), progress, since=time.time() - queries.WALL_MEMORY)
    return planner.outlook(account, config)


def clear(
    prompt: str, account: Account, workspace: Path, conversation: Conversation | None = None, model: str = ""
) -> Clearance:
    """Only a spent reasoning share changes the model, and never one that was asked for by name."""
    known, notes = fresh_outlook(account), []
    advice = planner.plan(prompt, workspace, known, planner.place_in(conversation, account, model))
    limit, lighter = advice.own.limit, advice.fallback
    if not known.config.preflight.enabled:
        return Clearance(model, (), "", False, planner.sent(advice, known))
    spent = next((stock for work, stock in advice.own.spent_shares if work == "reasoning"), None)
    if spent and lighter and not model and lighter.model.efforts:  # with no known effort there is no sure slug
        notes.append(f"{plan_wording.spent_share('reasoning', spent)} Going on with {lighter}.")
        model = lighter.model.slug(lighter.effort)
        advice = planner.plan(prompt, workspace, known, planner.place_in(conversation, account, model))
        limit, lighter = advice.own.limit, advice.fallback
    notes += plan_wording.borrowings(advice.own)
    said = (
        f"{plan_wording.problem(limit, time.time())} {plan_wording.likely(advice.forecast, advice.own)}"
        if limit
        else ""
    )
    if limit and lighter:
        said += f" --model {lighter.model.slug(lighter.effort)} would fit better."
    # A script's model is no choice made against a proposal, so it teaches routing nothing.
    entry = planner.sent(advice._replace(route=None), known)
    if limit and limit.verdict == "stop":
        return Clearance(model, tuple(notes), said, limit.kind == "quota", entry)
    return Clearance(model, (*notes, *filter(None, [said])), "", False, entry)
