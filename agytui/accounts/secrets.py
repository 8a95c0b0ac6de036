"""API keys and proxy passwords: in the system's keyring, or in environment variables that the person names."""

import os
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Literal
from urllib.parse import quote

from agytui.accounts.fingerprints import note_key
from agytui.accounts.pool import Account
from agytui.errors import Problem
from agytui.text import hide

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

Name = Literal["API key", "proxy password"]
_SERVICE = "agytui"
_UNLOCK_SECONDS = 30


def store_secret(account: Account, name: Name, value: str) -> None:
    with _keyring() as keyring:
        keyring.set_password(_SERVICE, f"{account.id} {name}", value)
    _hidden(value)


def delete_secret(account: Account, name: Name) -> None:
    if _source(account, name) == "keyring":
        with _keyring() as keyring:
            if keyring.get_password(_SERVICE, f"{account.id} {name}") is not None:
                keyring.delete_password(_SERVICE, f"{account.id} {name}")


def read_secret(account: Account, name: Name, seconds: float = _UNLOCK_SECONDS) -> str:
    """Empty if the account has no such secret."""
    source = _source(account, name)
    if source == "keyring":
        value = _from_keyring(f"{account.id} {name}", seconds)
    else:
        value = os.environ.get(source[1:]) if source else ""
    if source and not value:
        raise Problem(f"The {name} of {account.name} is not in {'the keyring' if source == 'keyring' else source}.")
    return _hidden(value or "")


def mask_secrets(accounts: Iterable[Account], seconds: float = _UNLOCK_SECONDS) -> None:
    """Call before reading conversations: commands inherit these secrets from agy, and can print them."""
    hide(os.environ.get("GEMINI_API_KEY", ""), os.environ.get("GOOGLE_API_KEY", ""))
    deadline = time.monotonic() + seconds
    for account in accounts:
        for name in ("API key", "proxy password"):
            with suppress(Problem):
                read_secret(account, name, max(0, deadline - time.monotonic()))


def has_keyring() -> bool:
    try:
        with _keyring():
            return True
    except Problem:
        return False


def _hidden(secret: str) -> str:
    hide(secret, quote(secret, safe=""))
    note_key(secret)
    return secret


def _from_keyring(key: str, seconds: float) -> str | None:
    """A locked keyring waits for its password, perhaps on a screen that nobody sees. A late answer is still masked."""
    from concurrent.futures import Future

    answer: Future[str] = Future()

    def ask() -> None:
        try:
            with _keyring() as keyring:
                answer.set_result(_hidden(keyring.get_password(_SERVICE, key) or ""))
        except Problem as problem:
            answer.set_exception(problem)

    threading.Thread(target=ask, daemon=True).start()
    try:
        return answer.result(seconds)
    except TimeoutError:
        raise Problem("Cannot use the keyring: it has not answered. Unlock it, and try again.") from None


def _source(account: Account, name: Name) -> str:
    """`keyring`, a variable with its `$`, or nothing."""
    if name == "API key":
        used, variable = account.kind == "api-key", account.key_variable
    else:
        used, variable = account.proxy_password, account.proxy_variable
    if used and variable:
        return f"${variable}"
    return "keyring" if used and not account.removed else ""


@contextmanager
def _keyring() -> Iterator["KeyringBackend"]:
    import keyring.core

    try:
        backend = keyring.core.load_env() or keyring.get_keyring()
        backend = next(iter(getattr(backend, "backends", ())), backend)  # a chain has a priority of its own
        # Lower priorities are the backends that fail, forget or write plain files.
        if backend.priority < 1:
            raise RuntimeError("this system has none")
        yield backend
    except Exception as error:  # backends raise their own libraries' errors
        raise Problem(
            f"Cannot use the keyring: {error}. Keep the secret in an environment variable and name that."
        ) from None
