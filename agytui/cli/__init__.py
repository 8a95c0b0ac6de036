"""The `agytui` command: one module a subcommand, each importing only what it needs."""

import sys


def main() -> None:
    # agy runs the status line several times a second, so it starts without click.
    if sys.argv[1:2] == ["statusline"] and "--help" not in sys.argv:
        from agytui.cli.statusline import run

        run(sys.argv[2:])
    else:
        from agytui.cli.group import agytui

        agytui(prog_name="agytui")
