"""The person's accounts, kept in a file that only agytui writes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field

from agytui.errors import Problem
from agytui.paths import data_dir, private_dir, replace_file
from agytui.system import locks

MAIN = "main"
FORMAT = 1
_FILE = "accounts.toml"

Kind = Literal["personal", "api-key", "enterprise", "cloud"]
Trouble = Literal["", "signed_out", "eligibility", "verification", "suspension"]


class Account(Struct, frozen=True, omit_defaults=True):
    id: Annotated[str, Meta(pattern=r"^[a-z0-9]+$")]
    name: str
    kind: Kind = "personal"
    enabled: bool = True
    removed: bool = False
    """Its folder stays, and its conversations are still read."""
    trouble: Trouble = ""
    quota_refresh: bool = False
    automation: bool = False
    rotation: bool = False
    risk_accepted: bool = False
    spending_cap: int = 0
    """Tokens in 24 hours, cache reads included."""
    key_variable: str = ""
    """Where the API key is, if not in the keyring."""
    proxy: str = ""
    """Its address, without the password."""
    proxy_password: bool = False
    proxy_variable: str = ""

    @property
    def signs_in(self) -> bool:
        """Through agy's own flow, and not by a key or by gcloud."""
        return self.kind in ("personal", "enterprise")

    @property
    def gemini_dir(self) -> Path:
        # With any other name, agy would not look for skills in `.agents` beside it.
        return (Path.home() if self.id == MAIN else accounts_dir() / self.id) / ".gemini"


PLAIN_AGY = Account(MAIN, MAIN)
"""The sign-in that plain `agy` uses, before anything has been set for it."""


class Pool(Struct):
    format: int = FORMAT
    active: str = MAIN
    pinned: str = ""
    hidden_models: list[str] = []
    accounts: list[Account] = field(default_factory=lambda: [PLAIN_AGY])

    @property
    def listed(self) -> list[Account]:
        return [account for account in self.accounts if not account.removed]

    @property
    def current(self) -> Account:
        return next((account for account in self.listed if account.id == self.active), self.accounts[0])

    def get(self, account_id: str) -> Account:
        return next(account for account in self.accounts if account.id == account_id)

    def find(self, name: str) -> Account:
        """By name, in any letter case, or by number."""
        for number, account in enumerate(self.listed, 1):
            if name.strip().casefold() in (account.name.casefold(), str(number)):
                return account
        raise Problem(f"There is no account {name!r}. You have: {', '.join(account.name for account in self.listed)}.")

    def change(self, account_id: str, **changes: object) -> Account:
        changed = msgspec.structs.replace(self.get(account_id), **changes)
        self.accounts = [changed if account.id == account_id else account for account in self.accounts]
        return changed


def accounts_dir() -> Path:
    return data_dir() / "accounts"


def load_pool() -> Pool:
    """With no file, there is only the sign-in that plain `agy` uses."""
    path = accounts_dir() / _FILE
    try:
        pool = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Pool)
    except (FileNotFoundError, NotADirectoryError):
        return Pool()
    except (OSError, ValueError) as error:
        raise Problem(f"Cannot read {path}: {error}") from error
    if pool.format > FORMAT or [account.id for account in pool.accounts[:1]] != [MAIN]:
        raise Problem(f"{path} is from a newer agytui, or has lost its first account, `main`. It is left as it is.")
    return pool


def load_accounts() -> tuple[Account, ...]:
    """Every account whose conversations are read, removed ones too."""
    return tuple(load_pool().accounts)


@contextmanager
def changing_pool() -> Iterator[Pool]:
    """Read, change and write the pool, one agytui at a time. An exception leaves it as it was."""
    try:
        folder = private_dir("accounts")
        with locks.exclusive(folder / ".lock"):
            pool = load_pool()
            yield pool
            replace_file(folder / _FILE, msgspec.toml.encode(pool))
    except OSError as error:
        raise Problem(f"Cannot save the accounts: {error.filename}: {error.strerror}") from error


def change_account(account_id: str, **changes: object) -> Account:
    with changing_pool() as pool:
        return pool.change(account_id, **changes)


def account_of(path: str, accounts: Iterable[Account]) -> Account | None:
    """Whose conversation file this is."""
    folder = Path(path).parent
    return next((a for a in accounts if folder.name == "conversations" and folder.parent.parent == a.gemini_dir), None)
