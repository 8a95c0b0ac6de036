"""Prompts, what follows a failed turn, and the conversation's settings."""

import os
import time
from pathlib import Path

from rich.text import Text

from agytui import formats
from agytui.accounts import manage, rules
from agytui.accounts.pool import Account, load_pool
from agytui.agy.outcomes import HALTING, Outcome
from agytui.errors import Problem, system_errors_named
from agytui.supervisor.driving import prompts
from agytui.supervisor.driving.job import Job
from agytui.ui.dialogs import Choice, Dialog, Dismissed, Picker, Question
from agytui.ui.flows import planning
from agytui.ui.flows.desk import Desk
from agytui.ui.lines import marked

_TITLES = {"model": "Model", "thought_level": "Effort", "mode": "Permission mode"}
_NEXT_STEP = {
    "signed_out": " {plain_agy} opens plain agy, to sign in.",
    "tripped": " {checkpoints} lists the checkpoints.",
    "capacity": " Enter tries again.",
    "network": " Enter tries again.",
}


async def send(desk: Desk, prompt: str) -> None:
    if await planning.preflight(desk, prompt):
        await see_through(desk, prompt)


async def see_through(desk: Desk, prompt: str, *, unattended: bool = False) -> None:
    try:
        with system_errors_named():
            outcome = await desk.driver.submit(prompt, unattended=unattended)
    except Problem:
        desk.box.offer(prompt)
        raise
    job = desk.driver.job
    if outcome is None or job is None:
        return
    await planning.record(desk, outcome.kind)
    # The person's own words always come back; our suggestion gives way to whatever they have typed since.
    suggested = job.draft == prompts.CONTINUE and prompt != prompts.CONTINUE
    if job.draft and not (suggested and (desk.box.text or rules.halted(load_pool()))):
        desk.box.offer(job.draft)
    if outcome.kind == "quota":
        await _at_the_wall(desk, job)
    elif outcome.kind == "tripped" and not job.tripped_in_subagent:
        desk.start("trips.review")
    elif outcome.kind in HALTING:
        await _stopped(desk, outcome)
    elif outcome.kind not in ("done", "cancelled"):
        next_step = desk.scene.keys.fill(_NEXT_STEP.get(outcome.kind, ""))
        desk.tell(f"{outcome}{next_step}", "warn" if outcome.kind == "denied" else "bad", keep=True)
        if job.draft and outcome.kind in ("capacity", "network"):
            desk.box.enter()


async def _at_the_wall(desk: Desk, job: Job) -> None:
    ways, pool, now = await job.remedies(), load_pool(), time.time()
    back = "agy did not say when it returns."
    if ways.resets_at:
        back = f"It returns in {formats.span(ways.resets_at - now)}, at {formats.clock(ways.resets_at, now)}."
    number = str(pool.listed.index(ways.account) + 1)[:1] if ways.account else ""
    choices = [
        *([Choice(number, f"switch to {ways.account.name}")] if ways.account else ()),
        *([Choice("m", f"go on with {ways.model.name}")] if ways.model else ()),
        Choice("w", "wait; the task stays parked"),
    ]
    body = [
        Text(f"{ways.bucket} is spent on {job.account.name}.", "bold"),
        Text(back),
        Text("The work so far is kept.", "muted"),
    ]
    answer = await desk.interrupt("Out of quota", body, choices)
    if ways.account and answer == number:
        desk.tell(await desk.driver.switch(ways.account), keep=True)
    elif ways.model and answer == "m":
        await desk.driver.choose("model", ways.model.value)
    if answer and answer != "w":
        desk.box.enter()


async def _stopped(desk: Desk, outcome: Outcome) -> None:
    advice = desk.scene.keys.fill(
        "agytui has stopped, and sends nothing on any account. Open plain agy ({plain_agy}) to see what Google says."
    )
    await desk.interrupt("Stopped", [Text(str(outcome), "bad"), Text(), Text(advice)], [])


async def cancel(desk: Desk) -> None:
    if not desk.driver.at_work:
        raise Problem(desk.scene.keys.fill("No turn of ours is running. {quit} quits."))
    await desk.driver.cancel()


async def end_turn_first(desk: Desk, title: str) -> None:
    if desk.driver.at_work:
        said = Text("A turn is running. This cancels it; the work so far is kept.")
        if not await desk.show_on_top(Dialog(title, [said], [Choice("y", "cancel the turn")])):
            raise Dismissed
        await desk.driver.cancel()


async def switch(desk: Desk, number: int) -> None:
    await switch_to(desk, load_pool().find(str(number)))


async def switch_to(desk: Desk, account: Account) -> None:
    pool, was_running = load_pool(), desk.driver.busy
    if account.id != pool.current.id:
        rules.check_usable(pool, account)
        await end_turn_first(desk, f"Switch to {account.name}?")
        desk.tell(await desk.driver.switch(account), keep=bool(desk.driver.link.conversation))
        if was_running and desk.driver.link.conversation and not desk.box.text:
            desk.box.offer(prompts.CONTINUE)


async def pick(desk: Desk, name: str) -> None:
    option = (await desk.driver.options()).get(name)
    if not (option and option.choices):
        raise Problem(f"agy offers no choice of {_TITLES[name].lower()} here.")
    current, show_all = option.current, False
    while True:
        hidden = load_pool().hidden_models if name == "model" else []
        rows = [
            (
                f"={choice.value}",
                Text.assemble(
                    marked(choice.value == option.current),
                    choice.name,
                    ("  hidden" if choice.value in hidden else f"  {choice.about}", "muted"),
                ),
            )
            for choice in option.choices
            if show_all or choice.value not in hidden or choice.value == (option.current or option.choices[0].value)
        ]
        keys = [Choice("h", "hide or unhide"), Choice("H", "list the hidden")] if name == "model" else []
        picker = Picker(_TITLES[name], rows, f"={current}", choices=keys)
        answer, current = await desk.ask(picker), picker.row[1:]
        if answer == "h":
            manage.toggle_hidden(current)
        elif answer == "H":
            show_all = not show_all
        else:
            return await desk.driver.choose(name, answer[1:])


async def resume(desk: Desk) -> None:
    if desk.scene.viewed is None:
        raise Problem("There is no conversation on the screen to go on with.")
    conversation = desk.scene.viewed.conversation
    if not desk.scene.is_driven:
        await end_turn_first(desk, "Go on with this conversation?")
    await desk.driver.resume(conversation)
    desk.supervisor.follower.follow(conversation.path, picked=True)
    desk.box.enter()


async def start_afresh(desk: Desk) -> None:
    await end_turn_first(desk, "Start a new conversation?")
    await desk.driver.start_afresh()
    desk.box.enter()


async def change_workspace(desk: Desk) -> None:
    current = desk.driver.link.workspace
    typed = await desk.ask(Question("Workspace", "The folder for a new conversation:", formats.short_path(current)))
    folder = Path(os.path.realpath(desk.path(typed)))
    if not os.path.isdir(folder):
        raise Problem(f"{folder} is not a folder.")
    await end_turn_first(desk, "Change the workspace?")
    await desk.driver.start_afresh(folder)


async def leave(desk: Desk, result: str | None = None) -> None:
    if not desk.leaving.locked():  # Ctrl+Q also works over the question that it has just asked
        async with desk.leaving:
            await end_turn_first(desk, "Quit?")
            await desk.driver.close()
            desk.app.exit(result)
