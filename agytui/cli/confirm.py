"""Shows changes to agy's settings, and makes each only on a yes."""

from collections.abc import Sequence
from typing import get_args

import click

from agytui import formats
from agytui.accounts.offers import Offer, Part
from agytui.errors import Problem

yes_option = click.option("--yes", "-y", is_flag=True, help="Show the changes and make them without asking.")
only_option = click.option("--only", type=click.Choice(get_args(Part)), help="Leave the other as it is.")


def confirm_and_apply(offers: Sequence[Offer], verb: str, done: str, *, yes: bool) -> None:
    """A file that cannot be changed is reported at the end, and does not hold up the other."""
    made, silent = 0, False
    for offer in offers:
        if not offer.changes:
            continue
        _show(offer)
        try:
            agreed = yes or click.confirm(f"{verb} the {offer.name}?")
        except click.Abort:
            silent = True
            click.echo()
            break
        if agreed:
            offer.apply()
            made += 1
            click.echo(f"The {offer.name} is {done}\n")
    if problems := [offer.problem for offer in offers if offer.problem]:
        raise Problem("\n".join(problems))
    if not made:
        raise Problem(
            "No answer, so nothing was changed. In a script, pass --yes." if silent else "Nothing was changed."
        )


def _show(offer: Offer) -> None:
    click.echo(click.wrap_text(f"The {offer.name}. {offer.about}"))
    for change in offer.changes:
        click.secho(formats.short_path(change.path), bold=True)
        for line in change.diff():
            click.secho(line, fg={"+": "green", "-": "red"}.get(line[0]))
