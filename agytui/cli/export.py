"""`agytui export`"""

from pathlib import Path

import click

from agytui.cli.lookup import read_conversation
from agytui.cli.output import warn
from agytui.continuity.env_values import fit_to_share
from agytui.conversations.markdown import export, to_markdown
from agytui.formats import plural


@click.command("export")
@click.argument("prefix", metavar="ID")
@click.option("-o", "--output", metavar="FILE", type=click.Path(path_type=Path), help="Write a new file.")
def command(prefix: str, output: Path | None) -> None:
    """Print a conversation as Markdown.

    ID is a conversation's id or a unique start of it. Whatever looks like a secret is masked, and a file that exists
    is never replaced.

    \b
    agytui export 3f2a | less
    agytui export 3f2a -o refactor.md
    """
    conversation = fit_to_share(read_conversation(prefix))
    if output and str(output) != "-":
        export(conversation, output.expanduser())
    else:
        click.echo(to_markdown(conversation).encode(), nl=False)
    if conversation.damaged_rows:
        warn(f"{plural(conversation.damaged_rows, 'row')} could not be decoded; the rest is there.")
