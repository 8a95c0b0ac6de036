"""agy itself, and the checks that go online."""

from collections.abc import AsyncIterator

from agytui.accounts import rules
from agytui.accounts.launching import environment
from agytui.accounts.pool import PLAIN_AGY, Account, load_pool
from agytui.accounts.proxy import check_proxy
from agytui.accounts.sign_in import models_of
from agytui.agy import versions
from agytui.agy.outcomes import HEADLINES, Refused
from agytui.agy.process import find_program, version_of
from agytui.errors import Problem
from agytui.formats import plural
from agytui.supervisor.doctor.finding import Finding

_ABILITIES = (
    (versions.STREAM_JSON, "run turns in print mode"),
    (versions.FREE_SLASH_COMMANDS, "report quota when asked"),
    (versions.ACP, "take prompts from the dashboard"),
    (versions.SEPARATE_SIGN_INS, "keep accounts apart"),
)


async def check_agy() -> AsyncIterator[Finding]:
    try:
        program = find_program()
        version = await version_of(program, environment(PLAIN_AGY))
    except Problem as problem:
        yield Finding.failed("agy", problem, "Check that `agy --version` runs.")
        return
    able = [what for since, what in _ABILITIES if version >= since]
    found = f"{versions.dotted(version)} at {program}"
    yield Finding("agy", "ok", f"{found}; can {', '.join(able)}" if able else found)
    for since, what in _ABILITIES:
        if version < since:
            yield Finding("agy", "warn", f"It cannot {what} before {versions.dotted(since)}.", "Run `agy update`.")


async def check_online(account: Account) -> AsyncIterator[Finding]:
    """agy's own words are left out, since nothing says what they may hold."""
    who = f"account {account.name}"
    try:
        rules.check_usable(load_pool(), account)
    except Problem:
        yield Finding("sign-in", "note", f"{who}: not asked, since it is disabled or agytui has stopped.")
        return
    if account.proxy:
        try:
            await check_proxy(account)
            yield Finding("proxy", "ok", f"{who}: its proxy passes a request on.")
        except Problem:
            fix = f"Run `agytui account proxy {account.name}` for the cause, or give it another address."
            yield Finding("proxy", "fail", f"{who}: its proxy does not work.", fix)
    try:
        models = await models_of(account)
        yield Finding("sign-in", "ok", f"{who}: signed in, with {plural(len(models), 'model')}.")
    except Refused as refusal:
        kind = refusal.outcome.kind
        fix = f"Run `agytui account login {account.name}`." if kind == "signed_out" else "Open plain agy to see why."
        yield Finding("sign-in", "fail", f"{who}: {HEADLINES[kind]}.", fix)
    except Problem as problem:
        yield Finding("sign-in", "fail", f"{who}: {problem}", "Mend that, and run this again.")
