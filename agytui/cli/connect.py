"""`agytui connect`"""

import click

from agytui.accounts.pool import load_accounts
from agytui.agy.connect import plan_connect
from agytui.cli.confirm import confirm_and_apply, yes_option


@click.command("connect")
@yes_option
def command(yes: bool) -> None:
    """Add our status line to agy, which is how quota readings arrive.

    A status line that you already have keeps working, even if agytui is uninstalled.
    """
    changes = [change for account in load_accounts() if (change := plan_connect(account.gemini_dir)).needed]
    if not changes:
        click.echo("Already connected.")
        return
    confirm_and_apply(changes, yes)
    click.echo("Connected. Quota shows up when you next start agy. `agytui disconnect` undoes this.")
