"""`agytui disconnect`"""

import click

from agytui.accounts.pool import load_accounts
from agytui.agy.connect import plan_disconnect
from agytui.cli.confirm import confirm_and_apply, yes_option


@click.command("disconnect")
@yes_option
def command(yes: bool) -> None:
    """Take our status line out of agy's settings."""
    changes = [change for account in load_accounts() if (change := plan_disconnect(account.gemini_dir)).needed]
    if not changes:
        click.echo("Not connected, so there is nothing to undo.")
        return
    confirm_and_apply(changes, yes)
    click.echo("Disconnected.")
