"""What planning keeps between runs: the models on offer, the journal of turns, and budgets set with a key."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from agytui import records
from agytui.agy.session import Option
from agytui.config.schema import Budgets
from agytui.continuity.planning.habits import Sent
from agytui.continuity.planning.models import Model, from_options
from agytui.errors import Problem
from agytui.paths import data_dir, private_dir
from agytui.system import locks

_FOLDER = "planning"
_JOURNAL_LENGTH = 400


class Offered(Struct, frozen=True):
    models: tuple[Model, ...] = ()
    current: str = ""
    """The one that was in use when agy last listed them."""


def offered_models(account: str) -> Offered:
    return records.load(_path(f"models-{account}"), Offered) or Offered()


def remember_models(account: str, options: Mapping[str, Option]) -> None:
    """Takes a session's options. It writes only when they are news, and a failure is no reason to stop."""
    known = offered_models(account)
    if offered := from_options(options, known.models):
        level = options.get("thought_level")
        current = "-".join(filter(None, (options["model"].current, level.current if level else "")))
        if (new := Offered(offered, current or known.current)) != known:
            with suppress(OSError):
                records.save(_path(f"models-{account}"), new)


def journal() -> tuple[Sent, ...]:
    """Oldest first."""
    return records.load(_path("journal"), tuple[Sent, ...]) or ()


def add_to_journal(sent: Sent) -> None:
    with suppress(OSError), locks.exclusive(private_dir(_FOLDER) / ".lock"):
        records.save(_path("journal"), (*journal(), sent)[-_JOURNAL_LENGTH:])


def forget_journal() -> None:
    with suppress(OSError):
        records.save(_path("journal"), ())


def chosen_budgets() -> Budgets:
    return records.load(_path("budgets"), Budgets) or Budgets()


def choose_budgets(budgets: Budgets) -> None:
    try:
        records.save(_path("budgets"), budgets)
    except OSError as error:
        raise Problem(f"Cannot save the budgets: {error.filename}: {error.strerror}") from error


def _path(name: str) -> Path:
    return data_dir() / _FOLDER / f"{name}.json"
