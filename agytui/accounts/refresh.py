"""Asks agy for an account's quota, if the person has turned that on."""

import time

from agytui.accounts import rules
from agytui.accounts.launching import launch_for
from agytui.accounts.pool import Account, change_account, load_pool
from agytui.accounts.readings import Reading, record_reading
from agytui.accounts.sign_in import confirmed, note_outcome
from agytui.agy.outcomes import Outcome, Refused
from agytui.agy.queries import BecamePrompt, ask_quota
from agytui.errors import Problem


async def refresh_quota(account: Account) -> None:
    pool = load_pool()
    rules.check_quota_refresh(pool, pool.get(account.id))
    launch = await launch_for(account)
    try:
        buckets = await ask_quota(launch)
    except Refused as refusal:
        outcome = await confirmed(refusal.outcome, launch)
        if outcome.kind != "eligibility":  # agy can refuse this request and still serve turns
            note_outcome(account, outcome)
        raise Refused(outcome) from refusal
    except BecamePrompt as error:
        change_account(account.id, quota_refresh=False)
        raise Problem(f"{error}, so quota_refresh is now off for {account.name}.") from error
    now = time.time()
    record_reading(account.id, Reading(now, buckets=buckets, sure_since=now))
    note_outcome(account, Outcome("done"))
