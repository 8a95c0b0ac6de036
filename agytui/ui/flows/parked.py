"""Going on with a task that a quota wall stopped."""

import asyncio
import time
from pathlib import Path

from rich.text import Text

from agytui import formats
from agytui.accounts.pool import load_pool
from agytui.continuity import parking
from agytui.continuity.parking import Parked
from agytui.errors import Problem
from agytui.supervisor.parked_watch import is_due, open_tasks
from agytui.text import one_line
from agytui.ui.dialogs import Choice, Picker
from agytui.ui.flows import driving
from agytui.ui.flows.desk import Desk


async def take_up(desk: Desk) -> None:
    """Opens its conversation, with the words that would take it up in the prompt box."""
    tasks, pool, now = await asyncio.to_thread(open_tasks), load_pool(), time.time()
    if not tasks:
        raise Problem("No task is waiting for quota.")
    task = tasks[0]
    if len(tasks) > 1 or not is_due(task, now):
        rows = [(str(position), Text(_describe(each, now))) for position, each in enumerate(tasks)]
        picker = Picker("Parked tasks", rows, choices=[Choice("d", "drop it")])
        answer, task = await desk.ask(picker), tasks[int(picker.row)]
        if answer == "d":
            parking.unpark(task.conversation, task.draft)
            return desk.supervisor.parked.reconsider()
    await driving.end_turn_first(desk, "Go on with the parked task?")
    account = pool.get(task.account)
    await _open(desk, task)
    if is_due(task, now) and account.enabled:
        await driving.switch_to(desk, account)
    desk.box.offer(task.draft)
    return desk.box.enter()


async def quota_back(desk: Desk, task: Parked) -> None:
    """Unattended, it never changes account, and never takes the prompt box or another conversation from the person."""
    account, driver = load_pool().current, desk.driver
    free = not driver.busy and driver.link.conversation in ("", task.conversation) and desk.box.text in ("", task.draft)
    if account.id == task.account and account.automation and free and parking.claim(task, "resumed"):
        desk.tell(f"{task.bucket} is back · going on with the parked task", keep=True)
        await _open(desk, task)
        desk.box.clear()
        await driving.see_through(desk, task.draft, unattended=True)
    else:
        desk.tell(f"{task.bucket} is back · {desk.scene.keys['parked']} goes on with the parked task", keep=True)


async def _open(desk: Desk, task: Parked) -> None:
    if task.conversation:
        await desk.driver.resume_by_id(task.conversation)
        desk.supervisor.follower.follow(desk.driver.seat.path, picked=True)
    else:
        await desk.driver.start_afresh(Path(task.workspace))
    desk.driver.link.wanted |= task.options


def _describe(task: Parked, now: float) -> str:
    when = "reset unknown" if task.resets_at is None else f"back {formats.clock(task.resets_at, now)}"
    return f"{formats.short_path(task.workspace)} · {task.bucket} {when} · {one_line(task.draft, 30)}"
