"""`agytui completion`"""

import click
from click.shell_completion import shell_complete


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"], case_sensitive=False))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print the script for tab completion.

    \b
    For bash or zsh, put this in its start-up file:
      eval "$(agytui completion bash)"
    """
    shell_complete(ctx.find_root().command, {}, "agytui", "_AGYTUI_COMPLETE", f"{shell}_source")
