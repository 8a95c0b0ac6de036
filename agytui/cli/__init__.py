"""The `agytui` command: one module a subcommand, each importing only what it needs."""

import sys


def main() -> None:
    # agy runs the status line several times a second, so it starts without click.
    if sys.argv[1:] == ["statusline"]:
        from agytui.cli.statusline_fast import run

        run()
    else:
        from agytui.cli.group import agytui

        agytui(prog_name="agytui")
