"""`agytui hook`, as `--help` shows it. agy's calls go straight to `hook_fast`."""

import click

from agytui.cli.hook_fast import run


@click.command("hook")
def command() -> None:
    """Guard a turn of plain agy. agy calls this before each model call, with JSON on standard input.

    It saves a checkpoint before a turn, stops a turn that trips a breaker, and re-grounds the agent after a
    compaction. `agytui connect` sets it up.
    """
    run()
