"""`agytui disconnect`"""

import click

from agytui.accounts.offers import withdrawals
from agytui.cli.confirm import confirm_and_apply, only_option, yes_option


@click.command("disconnect")
@only_option
@yes_option
def command(only: str | None, yes: bool) -> None:
    """Take our status line and our hook out of agy's settings, asking about each."""
    wanted = [offer for offer in withdrawals() if only in (None, offer.part) and (offer.changes or offer.problem)]
    if not wanted:
        click.echo("Not connected, so there is nothing to undo.")
        return
    confirm_and_apply(wanted, "Remove", "removed.", yes=yes)
    click.echo("Disconnected.")
