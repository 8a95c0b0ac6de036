"""The Insight screen, and its offer of `.antigravityignore` lines."""

from collections.abc import Sequence
from pathlib import Path

from rich.text import Text

from agytui import formats
from agytui.errors import Problem
from agytui.ledger.waste import Wasted
from agytui.supervisor.history import ignoring
from agytui.ui.dialogs import Choice, Dialog, Picker
from agytui.ui.flows.desk import Desk
from agytui.ui.insight.screen import InsightScreen
from agytui.ui.insight.view import Looking


async def show(desk: Desk) -> None:
    if desk.app.screen is desk.dashboard:
        await desk.app.push_screen(InsightScreen(desk, desk.remembered(Looking)))


async def offer_ignoring(desk: Desk, wasted: Sequence[Wasted], chosen: Wasted | None) -> None:
    """Nothing is written until the person has seen the lines and agreed."""
    workspaces = list(dict.fromkeys(it.workspace for it in wasted if it.kind == "folder"))
    if not workspaces:
        raise Problem("No build or dependency folder was read in this period.")
    if chosen and chosen.kind == "folder":
        workspace = chosen.workspace
    elif len(workspaces) == 1:
        workspace = workspaces[0]
    else:
        workspace = await desk.ask(Picker("Workspace", [(it, Text(formats.short_path(it))) for it in workspaces]))
    name = formats.short_path(Path(workspace) / ignoring.NAME)
    if not (lines := ignoring.missing_lines(wasted, workspace)):
        raise Problem(f"{name} already has these folders.")
    body = [Text(f"Lines for {name}:"), Text(), *(Text(f"  {line}", "good") for line in lines), Text()]
    body.append(Text("Folders are told by their names, so check that none holds your own code.", "muted"))
    if await desk.ask(Dialog("Ignore these folders?", body, [Choice("a", "add them"), Choice("y", "copy")])) == "y":
        desk.app.copy_to_clipboard("\n".join(lines) + "\n")
        desk.tell(f"Copied {formats.plural(len(lines), 'line')}.")
    else:
        ignoring.add_lines(workspace, lines)
        desk.tell(f"Added {formats.plural(len(lines), 'line')} to {name}.", keep=True)
