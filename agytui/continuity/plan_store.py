"""What planning keeps between runs: the models on offer, the journal of turns, and budgets set with a key."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar

import msgspec
from msgspec import Struct

from agytui import system
from agytui.agy.session import Option
from agytui.config.planning import Budgets
from agytui.continuity.habits import Sent
from agytui.continuity.models import Model, from_options
from agytui.errors import Problem
from agytui.paths import data_dir, private_dir, replace_file

_FOLDER = "planning"
_JOURNAL_LENGTH = 400

_T = TypeVar("_T")


class Offered(Struct, frozen=True):
    models: tuple[Model, ...] = ()
    current: str = ""
    """The one that was in use when agy last listed them."""


def offered_models(account: str) -> Offered:
    return _load(f"models-{account}", Offered, Offered())


def remember_models(account: str, options: Mapping[str, Option]) -> None:
    """Takes a session's options. It writes only when they are news, and a failure is no reason to stop."""
    known = offered_models(account)
    if offered := from_options(options, known.models):
        level = options.get("thought_level")
        current = "-".join(filter(None, (options["model"].current, level.current if level else "")))
        if (new := Offered(offered, current or known.current)) != known:
            with suppress(OSError):
                _save(f"models-{account}", new)


def journal() -> tuple[Sent, ...]:
    """Oldest first."""
    return _load("journal", tuple[Sent, ...], ())


def add_to_journal(sent: Sent) -> None:
    with suppress(OSError), system.exclusive(private_dir(_FOLDER) / ".lock"):
        _save("journal", (*journal(), sent)[-_JOURNAL_LENGTH:])


def forget_journal() -> None:
    with suppress(OSError):
        _save("journal", ())


def chosen_budgets() -> Budgets:
    return _load("budgets", Budgets, Budgets())


def choose_budgets(budgets: Budgets) -> None:
    try:
        _save("budgets", budgets)
    except OSError as error:
        raise Problem(f"Cannot save the budgets: {error.filename}: {error.strerror}") from error


def _load(name: str, kind: type[_T], empty: _T) -> _T:
    try:
        return msgspec.json.decode((data_dir() / _FOLDER / f"{name}.json").read_bytes(), type=kind)
    except (OSError, ValueError):
        return empty


def _save(name: str, value: object) -> None:
    replace_file(private_dir(_FOLDER) / f"{name}.json", msgspec.json.encode(value))
