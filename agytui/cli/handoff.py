"""`agytui handoff`"""

import click

from agytui.cli.lookup import read_conversation
from agytui.cli.output import warn
from agytui.continuity.handoff.brief import brief
from agytui.formats import plural


@click.command("handoff")
@click.argument("prefix", metavar="ID")
def command(prefix: str) -> None:
    """Print a brief with which a fresh conversation can take over.

    ID is a conversation's id or a unique start of it. The brief is Markdown, needs no model call, and has whatever
    looks like a secret masked.
    """
    conversation = read_conversation(prefix)
    click.echo(brief(conversation).encode(), nl=False)
    if conversation.damaged_rows:
        warn(f"{plural(conversation.damaged_rows, 'row')} could not be decoded; the brief is made of the rest.")
