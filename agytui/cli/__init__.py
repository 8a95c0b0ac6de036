"""The `agytui` command: one module a subcommand, each importing only what it needs."""

import sys


def main() -> None:
    # agy runs the status line several times a second, so it starts without click.
    if sys.argv[1:] == ["statusline"] or (sys.argv[1:3] == ["statusline", "--account"] and len(sys.argv) == 4):
        from agytui.cli.statusline_fast import run

        run(*sys.argv[3:])
    else:
        from agytui.cli.group import agytui

        agytui(prog_name="agytui")
