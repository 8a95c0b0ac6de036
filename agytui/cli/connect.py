"""`agytui connect`"""

import click

from agytui.accounts.offers import offers
from agytui.cli.confirm import confirm_and_apply, only_option, yes_option


@click.command("connect")
@only_option
@yes_option
def command(only: str | None, yes: bool) -> None:
    """Add our status line and our hook to agy, asking about each.

    The status line brings quota readings. The hook brings checkpoints, breakers and re-grounding to plain agy. Both
    cover every account, later ones too, and neither gets in agy's way if agytui is uninstalled.
    """
    wanted = [offer for offer in offers() if only in (None, offer.part) and (offer.changes or offer.problem)]
    if not wanted:
        click.echo("Already connected.")
        return
    confirm_and_apply(wanted, "Add", "added, from agy's next start.", yes=yes)
    click.echo("Connected. `agytui disconnect` undoes this.")
