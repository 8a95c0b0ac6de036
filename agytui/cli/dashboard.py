"""`agytui`, with no subcommand."""

import gc
import sys
from contextlib import nullcontext
from pathlib import Path

import click

from agytui.demo.sandbox import missing_engine, playing_demo
from agytui.errors import Problem


@click.command("dashboard")
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--demo", is_flag=True, help="Try it on a stand-in agy, in a throwaway home folder.")
def command(folder: Path, demo: bool) -> None:
    """Open the dashboard. This is what plain `agytui` does. DIR is the workspace for new conversations."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Problem("The dashboard needs a terminal. For scripts there are `status`, `report` and `show`.")
    gc.disable()  # starting makes no garbage, and the app turns it on again once it is up
    from agytui.ui.app import Agytui

    def run(demo: bool) -> bool:
        """Gives whether the person asked for the demo."""
        with playing_demo() if demo else nullcontext(folder.resolve()) as workspace:
            app = Agytui(workspace, demo=demo, demo_missing=missing_engine())
            result = app.run()
        if app.return_code:
            sys.exit(app.return_code)
        return result == "demo"

    while run(demo):
        run(demo=True)
