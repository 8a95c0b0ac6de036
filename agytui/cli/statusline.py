"""`agytui statusline`, as `--help` shows it. agy's calls go straight to `statusline_fast`."""

import click

from agytui.cli.statusline_fast import run


@click.command("statusline")
def command() -> None:
    """Store a quota reading and print a status line. agy calls this, with JSON on standard input."""
    run()
