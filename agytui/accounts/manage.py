"""Changes to the pool, the same from the dashboard and from `agytui account`."""

import os
import re
from collections.abc import Callable

from msgspec.structs import replace

from agytui.accounts import rules
from agytui.accounts.fingerprints import note_key
from agytui.accounts.folder import create_folder
from agytui.accounts.launching import check_provider
from agytui.accounts.pool import MAIN, Account, Kind, Pool, change_account, changing_pool, load_pool
from agytui.accounts.proxy import split_proxy
from agytui.accounts.readings import forget_reading
from agytui.accounts.secrets import delete_secret, store_secret
from agytui.config.units import read_tokens
from agytui.conversations.folders import data_folder
from agytui.errors import Problem
from agytui.text import clean

_NAME_LIMIT = 24


def add(name: str, kind: Kind, key: str = "", key_variable: str = "") -> Account:
    """An API-key account takes a `key` for the keyring, or the name of the variable that holds it."""
    with changing_pool() as pool:
        account = Account(os.urandom(4).hex(), _checked_name(pool, name), kind)
        if account.signs_in:
            account = replace(account, trouble="signed_out")
        if kind == "api-key":
            account = _with_key(account, key, key_variable)
        create_folder(account)
        pool.accounts.append(account)
    return account


def set_key(account: Account, key: str = "", key_variable: str = "") -> None:
    """Replace an API key, or say that the main sign-in is one."""
    if account.kind != "api-key" and account.id != MAIN:
        raise Problem(f"{account.name} is not an API-key account. Add one for the key.")
    check_provider(replace(account, kind="api-key"))
    changed = _with_key(replace(account, kind="api-key"), key, key_variable)
    if changed.key_variable:
        delete_secret(account, "API key")
    change_account(
        account.id,
        kind="api-key",
        key_variable=changed.key_variable,
        trouble="" if account.trouble == "signed_out" else account.trouble,
    )


def declare_main(kind: Kind) -> None:
    """Say how the person's own agy signs in. The switches were agreed for the old kind, so they go off."""
    main = load_pool().get(MAIN)
    check_provider(replace(main, kind=kind))
    delete_secret(main, "API key")
    change_account(
        MAIN,
        kind=kind,
        key_variable="",
        trouble="" if main.trouble == "signed_out" else main.trouble,
        **{str(name): False for name in rules.SWITCHES},
    )


def rename(account: Account, name: str) -> None:
    with changing_pool() as pool:
        pool.change(account.id, name=_checked_name(pool, name, account.id))


def use(account: Account) -> None:
    with changing_pool() as pool:
        rules.check_usable(pool, pool.get(account.id))
        pool.active = account.id


def pin(account: Account | None) -> None:
    with changing_pool() as pool:
        pool.pinned = account.id if account else ""


def remove(account: Account) -> str:
    """Deletes its secrets and keeps its folder. Gives a sentence that says so."""
    if account.id == MAIN:
        raise Problem("The main account is agy's own sign-in, so it can be disabled but not removed.")
    with changing_pool() as pool:
        if pool.get(account.id) == rules.halted(pool):
            rules.check_running(pool)
        delete_secret(account, "API key")
        delete_secret(account, "proxy password")
        pool.change(account.id, removed=True, enabled=False)
        pool.active = MAIN if pool.active == account.id else pool.active
        pool.pinned = "" if pool.pinned == account.id else pool.pinned
    forget_reading(account.id)
    return f"Removed {account.name}. Its conversations, and agy's sign-in, stay in {data_folder(account.gemini_dir)}."


def set_switches(
    account: Account, switches: dict[rules.Switch, bool], cap: int | None, accepts: Callable[[], bool]
) -> None:
    """`accepts` is asked, the first time that one is turned on for a personal sign-in, if the person takes the risk."""
    changes: dict[str, object] = {str(name): on for name, on in switches.items()}
    changes |= {} if cap is None else {"spending_cap": cap}
    rules.check_cap_is_set(replace(account, **changes))
    if switches.get("quota_refresh"):
        rules.check_has_buckets(account)
    if any(switches.values()) and rules.needs_warning(account):
        if not accepts():
            raise Problem("Nothing was turned on.")
        changes["risk_accepted"] = True
    change_account(account.id, **changes)


def set_proxy(account: Account, address: str, password: str = "", variable: str = "") -> Account:
    """An empty address goes back to the system's proxy."""
    address, typed_password = split_proxy(address) if address.strip() else ("", "")
    password = password or typed_password
    if (password or variable) and "@" not in address:
        raise Problem("A proxy password needs a user name, as in http://user@host:port.")
    if variable:
        _check_variable(variable)
    if password and not variable:
        store_secret(account, "proxy password", password)
    else:
        delete_secret(account, "proxy password")
    return change_account(account.id, proxy=address, proxy_password=bool(password or variable), proxy_variable=variable)


def toggle_hidden(model: str) -> None:
    with changing_pool() as pool:
        pool.hidden_models = sorted({*pool.hidden_models} ^ {model})


def parse_cap(typed: str) -> int:
    try:
        return read_tokens(typed)
    except ValueError:
        raise Problem(f"{typed!r} is not a number of tokens. Try 500K or 20M; 0 means no cap.") from None


def _checked_name(pool: Pool, typed: str, own_id: str = "") -> str:
    name = " ".join(typed.split())
    if not 0 < len(name) <= _NAME_LIMIT or name.isdigit() or name.startswith("-") or clean(name) != name:
        raise Problem(f"A name has 1 to {_NAME_LIMIT} characters, is not a number, and does not start with a dash.")
    if any(other.name.casefold() == name.casefold() and other.id != own_id for other in pool.listed):
        raise Problem(f"There is already an account called {name}.")
    return name


def _with_key(account: Account, key: str, variable: str) -> Account:
    if variable:
        _check_variable(variable)
        note_key(os.environ[variable])
    elif re.fullmatch(r"\S{8,}", key.strip()):
        store_secret(account, "API key", key.strip())
    else:
        raise Problem("That does not look like an API key: it is too short, or has a space in it.")
    return replace(account, key_variable=variable)


def _check_variable(name: str) -> None:
    """The message leaves it out, in case it is the secret itself."""
    if not os.environ.get(name):
        raise Problem(
            "No environment variable of that name is set. Give the variable's name, without $, not its value."
        )
