"""Shows changes to agy's settings, and makes them only on a yes."""

from collections.abc import Sequence

import click

from agytui import formats
from agytui.agy.settings import Change
from agytui.errors import Problem

yes_option = click.option("--yes", "-y", is_flag=True, help="Show the change and make it without asking.")


def confirm_and_apply(changes: Sequence[Change], yes: bool) -> None:
    for change in changes:
        click.secho(formats.short_path(change.path), bold=True)
        for line in change.diff():
            click.secho(line, fg={"+": "green", "-": "red"}.get(line[0]))
    try:
        agreed = yes or click.confirm("Make this change?")
    except click.Abort:
        raise Problem("No answer, so nothing was changed. In a script, pass --yes.") from None
    if not agreed:
        raise Problem("Nothing was changed.")
    for change in changes:
        change.apply()
