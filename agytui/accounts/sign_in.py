"""agy's own sign-in, and what agy says of an account."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

from agytui.accounts import rules
from agytui.accounts.launching import launch_for, launch_for_terminal, run_on_terminal
from agytui.accounts.pool import MAIN, Account, Trouble, change_account, load_pool
from agytui.accounts.readings import Reading, load_reading, record_reading
from agytui.agy.outcomes import HALTING, Kind, Outcome, Refused
from agytui.agy.process import Launch, new_log, read_log
from agytui.agy.queries import list_models, signed_in_as
from agytui.agy.session import Choice
from agytui.errors import Problem
from agytui.paths import private_dir

Terminal = Callable[[], AbstractContextManager[object]]
"""Lends the terminal to agy."""

_TROUBLES: dict[Kind, Trouble] = {
    "done": "",
    "signed_out": "signed_out",
    "eligibility": "eligibility",
    "verification": "verification",
    "suspension": "suspension",
}


async def sign_in(account: Account, terminal: Terminal = nullcontext) -> str:
    """Gives a sentence that says who is signed in."""
    from agytui.agy.acp import AcpSession

    if account.id == MAIN:
        raise Problem("agytui never touches your main login. Open plain agy to sign in there.")
    if not account.signs_in:
        how = "its API key" if account.kind == "api-key" else "`gcloud auth application-default login`"
        raise Problem(f"{account.name} needs no sign-in in agy: it uses {how}.")
    rules.check_running(load_pool())
    launch, log, folder = await launch_for_terminal(account), new_log(), private_dir("logs")
    # Only agy's full interface offers the Google Cloud option.
    arguments = ("acp", "--login") if account.kind == "personal" else ()
    try:
        with terminal():
            code = await run_on_terminal(launch, *arguments, cwd=folder, log=log)
        said = read_log(log)
    finally:
        log.unlink(missing_ok=True)
    if code:
        raise Problem(f"The sign-in did not finish (agy exited with {code}).")
    try:
        await list_models(launch)
    except Refused as refusal:
        note_outcome(account, refusal.outcome)
        raise
    note_identity(account, said, "")
    if account.kind == "personal":
        with suppress(Refused), _heeding(account):
            plan, said = await AcpSession.identify(launch, folder)
            note_identity(account, said, plan)
    rules.check_running(load_pool())
    note_outcome(account, Outcome("done"))
    reading = load_reading(account.id)
    return " · ".join(filter(None, (f"{account.name} is signed in", reading.email, reading.plan)))


async def models_of(account: Account) -> tuple[Choice, ...]:
    """Asks agy, which also tries the sign-in. Raises `Refused`."""
    rules.check_usable(load_pool(), account)
    with _heeding(account):
        return await list_models(await launch_for(account))


@contextmanager
def _heeding(account: Account) -> Iterator[None]:
    """For a question whose failure is otherwise no news: a suspension or a demand for verification always is."""
    try:
        yield
    except Refused as refusal:
        if refusal.outcome.kind in HALTING:
            note_outcome(account, refusal.outcome)
        raise


def note_identity(account: Account, log: str, plan: str) -> None:
    email, method = signed_in_as(log)
    if email or plan:
        with suppress(OSError):  # no reason to hold up a turn
            record_reading(account.id, Reading(time.time(), email, plan))
    if method == "consumer" and account.kind != "personal":
        # Whatever it was added as, the rules for a personal sign-in apply.
        change_account(account.id, kind="personal", automation=False, rotation=False)


async def confirmed(outcome: Outcome, launch: Launch) -> Outcome:
    """One failed check of a sign-in is as likely to be the network, so a sign-out takes two."""
    if outcome.kind != "signed_out":
        return outcome
    try:
        await list_models(launch)
    except Refused as second:
        return second.outcome
    return Outcome("network", "the sign-in could not be checked at first, but is good")


def note_outcome(account: Account, outcome: Outcome) -> None:
    """Only the person clears a suspension or a demand for verification."""
    trouble, before = _TROUBLES.get(outcome.kind), load_pool().get(account.id).trouble
    if trouble is not None and trouble != before and before not in HALTING:
        change_account(account.id, trouble=trouble)
