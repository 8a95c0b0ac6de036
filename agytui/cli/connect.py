"""`agytui connect`"""

import click

from agytui.accounts.folder import connection_changes
from agytui.cli.confirm import confirm_and_apply, yes_option


@click.command("connect")
@yes_option
def command(yes: bool) -> None:
    """Add our status line to agy, which is how quota readings arrive.

    It covers every account, later ones too. A status line that you already have keeps working, even if agytui
    is uninstalled.
    """
    changes = connection_changes()
    if not changes:
        click.echo("Already connected.")
        return
    confirm_and_apply(changes, yes)
    click.echo("Connected. Quota shows up when you next start agy. `agytui disconnect` undoes this.")
