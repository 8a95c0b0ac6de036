"""What may be done with an account. Each check raises a `Problem` that says why not."""

from typing import Literal

from agytui import formats
from agytui.accounts.pool import Account, Pool
from agytui.agy.outcomes import HALTING
from agytui.errors import Problem

Switch = Literal["quota_refresh", "automation", "rotation"]

SWITCHES: dict[Switch, str] = {
    "quota_refresh": "ask agy for quota",
    "automation": "print mode, and retry, resume or change model with nobody there",
    "rotation": "fail over to or from this account with nobody there",
}
RISK = """\
This is a personal Google sign-in, and Google suspends accounts.

Google's FAQ (November 2026) says that wrapping agy in another application, or automating account rotation, is not \
supported under consumer plans. Its staff have said that this covers even asking for /usage, and that programmatic \
prompting is not permitted. For rotating accounts they warn of permanent suspension of all the accounts involved.

With quota_refresh, automation or rotation on, agytui does those things as this account. You could lose it."""


def needs_warning(account: Account) -> bool:
    return account.kind == "personal" and not account.risk_accepted


def halted(pool: Pool) -> Account | None:
    return next((account for account in pool.accounts if account.trouble in HALTING), None)


def check_running(pool: Pool) -> None:
    """After a suspension or a demand for verification nothing goes on, on any account, until the person says so."""
    if account := halted(pool):
        what = "suspended" if account.trouble == "suspension" else "asked to verify"
        raise Problem(
            f"Google has {what} the account {account.name}, so agytui has stopped. Open plain agy to see what Google "
            f"says. Once that is settled, run `agytui account clear {account.name}`."
        )


def check_usable(pool: Pool, account: Account) -> None:
    check_running(pool)
    if not account.enabled or account.removed:
        raise Problem(f"{account.name} is disabled. Enable it, or switch to another account.")


def check_has_buckets(account: Account) -> None:
    if account.kind != "personal":
        raise Problem(f"{account.name} is not a personal sign-in, so it has no quota buckets.")


def check_quota_refresh(pool: Pool, account: Account) -> None:
    check_usable(pool, account)
    check_has_buckets(account)
    if not account.quota_refresh:
        raise Problem(
            f"Asking agy for quota is off. Turn it on with `agytui account set {account.name} --quota-refresh`."
        )


def check_unattended(pool: Pool, account: Account, spent_today: int) -> None:
    check_usable(pool, account)
    if not account.automation:
        raise Problem(
            f"This needs automation, which is off. Turn it on with `agytui account set {account.name} --automation`."
        )
    check_cap_is_set(account)
    if account.spending_cap and spent_today >= account.spending_cap:
        cap = formats.tokens(account.spending_cap)
        raise Problem(f"{account.name} has reached its spending cap of {cap} tokens in 24 hours.")


def check_cap_is_set(account: Account) -> None:
    if account.automation and account.kind != "personal" and not account.spending_cap:
        raise Problem(f"{account.name} is billed by use, so automation needs a spending cap, such as `--cap 20M`.")


def may_rotate(source: Account, target: Account) -> bool:
    return all(account.automation and account.rotation for account in (source, target))
