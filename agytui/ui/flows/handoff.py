"""Handing a conversation's work to a fresh one."""

import asyncio
import os
import time
from pathlib import Path

from rich.text import Text

from agytui import formats
from agytui.accounts import rules
from agytui.accounts.pool import load_pool
from agytui.continuity.handoff.brief import brief
from agytui.conversations.activity import activity
from agytui.conversations.model import Conversation
from agytui.errors import Problem
from agytui.supervisor.driving import prompts
from agytui.text import clean
from agytui.ui.dialogs import Choice, Dialog, Dismissed, Picker
from agytui.ui.flows import driving
from agytui.ui.flows.desk import Desk
from agytui.ui.flows.reading import read_conversation
from agytui.ui.handoff_review import Review
from agytui.ui.lines import marked


async def review(desk: Desk, conversation: Conversation | None = None) -> None:
    if not (conversation := conversation or (desk.scene.viewed.conversation if desk.scene.viewed else None)):
        raise Problem("There is no conversation on the screen to hand off.")
    link, seat = desk.driver.link, desk.driver.seat
    ours = conversation.id == link.conversation
    if ours:  # so that the brief has all of its work
        await driving.end_turn_first(desk, "Hand off?")
    conversation = await read_conversation(seat.path if ours and seat.path else conversation.path)
    built = await asyncio.to_thread(brief, conversation)
    here = ours or not os.path.isdir(conversation.workspace)
    workspace = link.workspace if here else Path(conversation.workspace)
    warning = ""
    if not ours and activity(conversation, time.time()).busy:
        warning = "agy is still at work in this conversation. Stop it there before you start another."
    elif not ours and here:
        warning = "Its own workspace is not on this disk, so the work would go on in yours."

    text, window = built, conversation.context.used if conversation.context else None
    while True:
        screen = Review(text, _destination(desk, workspace), window, warning)
        answer, text = await desk.show(screen), screen.text
        if answer is None and (text == built or await desk.show(_discard())):
            if ours:  # a change of account set it aside
                await desk.driver.resume(conversation)
            return
        try:
            if answer == "a":
                await _pick_account(desk)
            elif answer == "m":
                await driving.pick(desk, "model")
            elif answer:
                await _make_room(desk, workspace, text)
                break
        except Dismissed:
            pass
        except Problem as problem:  # the edits stay
            desk.tell(clean(str(problem)), "warn")
    prompts.remember(text)
    desk.dashboard.hide_welcome()
    await driving.send(desk, text)


def _destination(desk: Desk, workspace: Path) -> str:
    link = desk.driver.link
    offered = link.session.options.get("model") if link.session else None
    model = offered.current_name if offered else link.wanted.get("model", "agy's default model")
    return f"{desk.driver.seat.account().name} · {model} · {clean(formats.short_path(workspace))}"


def _discard() -> Dialog:
    return Dialog("Leave the handoff?", [Text("Your edits to the brief would be lost.")], [Choice("y", "discard them")])


async def _pick_account(desk: Desk) -> None:
    pool = load_pool()
    rows = [(account.id, Text.assemble(marked(account == pool.current), account.name)) for account in pool.listed]
    account = pool.get(await desk.ask(Picker("Account", rows, pool.current.id)))
    if account.id != pool.current.id:
        rules.check_usable(pool, account)
        await driving.end_turn_first(desk, f"Switch to {account.name}?")
        await desk.driver.start_afresh()  # or the switch would copy the old conversation to the new account
        await driving.switch_to(desk, account)


async def _make_room(desk: Desk, workspace: Path, text: str) -> None:
    if not text.strip():
        raise Problem("The brief is empty.")
    rules.check_usable(load_pool(), desk.driver.seat.account())
    await driving.end_turn_first(desk, "Start a new conversation?")
    await desk.driver.start_afresh(workspace)
