"""The person's accounts."""

from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

MAIN = "main"


class Account(Struct, frozen=True):
    id: str
    name: str

    @property
    def gemini_dir(self) -> Path:
        return Path.home() / ".gemini"


def load_accounts() -> tuple[Account, ...]:
    """The sign-in that plain `agy` uses."""
    return (Account(MAIN, MAIN),)


def account_of(path: str, accounts: Iterable[Account]) -> Account | None:
    """Whose conversation file this is."""
    folder = Path(path).parent
    return next((a for a in accounts if folder.name == "conversations" and folder.parent.parent == a.gemini_dir), None)
