"""The `agytui` command: one module a subcommand, each importing only what it needs."""

import gc
import io
import os
import sys


def main() -> None:
    # agy waits for its two commands many times a turn, so they skip click and Python's own clean-up.
    match sys.argv[1:]:
        case ["statusline"] | ["statusline", "--account", _]:
            gc.disable()
            from agytui.cli import statusline_fast

            statusline_fast.run(*sys.argv[3:])
            os._exit(0)
        case ["hook"]:
            gc.disable()
            from agytui.cli import hook_fast

            hook_fast.run()
            os._exit(0)
        case _:
            from agytui.cli.group import agytui

            for stream in (sys.stdout, sys.stderr):
                if isinstance(stream, io.TextIOWrapper):
                    stream.reconfigure(encoding="utf-8", errors=stream.errors)
            agytui(prog_name="agytui", windows_expand_args=False)  # or `$KEY` in a prompt would become the key
