"""Saving, browsing and restoring checkpoints."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path

from rich.text import Text

from agytui import formats
from agytui.config.loading import current_config
from agytui.continuity.checkpoints import restoring, running, saving, wording
from agytui.continuity.checkpoints.model import Checkpoint, Plan, shown
from agytui.continuity.checkpoints.store import Store
from agytui.errors import Problem
from agytui.text import clean
from agytui.ui.checkpoints.browser import Browser
from agytui.ui.checkpoints.preview import Preview
from agytui.ui.dialogs import Choice, Dialog, Dismissed
from agytui.ui.flows.desk import Desk
from agytui.ui.flows.driving import end_turn_first

_LISTED = 200


def _workspace(desk: Desk) -> tuple[Path, str]:
    """That of the conversation on the screen, with its id; or else the one for new turns."""
    if desk.scene.viewed and (conversation := desk.scene.viewed.conversation).workspace:
        return desk.driver.link.workspace if desk.scene.is_driven else Path(conversation.workspace), conversation.id
    return desk.driver.link.workspace, ""


async def save(desk: Desk) -> None:
    await _save(desk, *_workspace(desk))


async def _save(desk: Desk, workspace: Path, conversation: str) -> Checkpoint:
    checkpoint = await asyncio.to_thread(saving.take, workspace, "saved by hand", conversation)
    key = desk.scene.keys["checkpoints"]
    skipped = f", {checkpoint.skipped:,} skipped ({key} lists them)" if checkpoint.skipped else ""
    where = clean(formats.short_path(workspace))
    desk.tell(f"Checkpoint saved: {formats.plural(checkpoint.files, 'file')} in {where}{skipped}.", keep=True)
    return checkpoint


async def browse(desk: Desk, selected: str = "") -> None:
    workspace, conversation = _workspace(desk)
    while True:
        checkpoints = await asyncio.to_thread(saving.listed, workspace)
        if not checkpoints:
            await desk.ask(_none_yet(workspace))
            await _save(desk, workspace, conversation)
            continue
        browser = Browser(workspace, checkpoints, await asyncio.to_thread(restoring.last_restore, workspace), selected)
        answer, selected = await desk.ask(browser), browser.selected
        if answer == "s":
            selected = (await _save(desk, workspace, conversation)).id
            continue
        with suppress(Dismissed):
            if await _go_to(desk, workspace, {"u": restoring.UNDO, "f": restoring.FINISH}.get(answer, selected)):
                return


def _none_yet(workspace: Path) -> Dialog:
    when = "One is saved before each turn that you send." if current_config().checkpoints.enabled else ""
    body = [
        Text(f"{clean(formats.short_path(workspace))} has no checkpoints yet."),
        Text(when or "Automatic ones are off (checkpoints.enabled).", "muted"),
    ]
    return Dialog("Checkpoints", body, [Choice("s", "save one now")])


async def restore(desk: Desk, workspace: Path, checkpoint_id: str) -> None:
    """Straight to the preview. Raises `Dismissed` if the person leaves it."""
    await _go_to(desk, workspace, checkpoint_id)


async def _go_to(desk: Desk, workspace: Path, goal: str) -> bool:
    """False if there was nothing to change."""
    await _quieten(desk, workspace)
    title = await asyncio.to_thread(_title, workspace, goal)
    plan = await asyncio.to_thread(restoring.preview, workspace, goal)
    warning, restless = "", set[bytes]()
    while True:
        if not plan.empty:
            await desk.ask(Preview(title, workspace, plan, warning))
            await _quieten(desk, workspace)
        try:
            restored = await asyncio.to_thread(restoring.restore, workspace, goal, plan, restless)
            break
        except restoring.Stale as stale:
            plan, warning, restless = stale.plan, f"{stale} Look again.", restless | stale.paths
    if not restored.saved:
        desk.tell(_nothing_to_do(plan))
        return False
    undo = desk.scene.keys.fill("{checkpoints} then u takes that back.")
    desk.tell(f"{wording.outcome(restored)} {undo}", "warn" if restored.missed else "info", keep=True)
    if restored.missed:
        lines = [Text.assemble(shown(path), (f"  {why}", "muted")) for path, why in restored.missed.items()]
        await desk.show(Dialog("Left as they were", lines[:_LISTED]))
    return True


async def _quieten(desk: Desk, workspace: Path) -> None:
    """No restore happens under a running turn."""
    if running.overlap(workspace, desk.driver.link.workspace):
        await end_turn_first(desk, "Restore files?")
    for conversation in await asyncio.to_thread(running.turns_running_in, workspace):
        if conversation.id != desk.driver.link.conversation or not desk.driver.link.session:
            raise Problem(running.refusal(conversation))


def _title(workspace: Path, goal: str) -> str:
    if goal in (restoring.UNDO, restoring.FINISH):
        return "Finish the restore?" if goal == restoring.FINISH else "Take back the last restore or undo?"
    checkpoint = Store(workspace).find(goal)
    return f"Restore {formats.clock(checkpoint.at, time.time())} · {checkpoint.reason.rstrip('.?!')}?"


def _nothing_to_do(plan: Plan) -> str:
    left = [f"{shown(path)} ({why})" for path, why in plan.kept.items()]
    more = f" and {len(left) - 3:,} more" if len(left) > 3 else ""
    return "There is nothing to change." + (f" Left alone: {', '.join(left[:3])}{more}." if left else "")
