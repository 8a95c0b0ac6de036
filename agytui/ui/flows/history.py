"""The History screen, and what can be done with a conversation from there."""

import asyncio
from bisect import bisect_left
from pathlib import Path

from rich.text import Text

from agytui import formats
from agytui.continuity.dropped import dropped_by
from agytui.errors import Problem
from agytui.ledger.listing import Listed
from agytui.ui.dialogs import Picker, Question
from agytui.ui.flows.desk import Desk
from agytui.ui.flows.reading import check_kept, read_conversation
from agytui.ui.history.dropped import DroppedScreen
from agytui.ui.history.screen import HistoryScreen
from agytui.ui.history.search import Browsing
from agytui.ui.lines import marked
from agytui.ui.pages.page import Page

_LOOK_AGAIN = 0.01


async def browse(desk: Desk) -> None:
    if desk.app.screen is desk.dashboard:
        await desk.app.push_screen(HistoryScreen(desk, desk.remembered(Browsing)))


async def choose_filter(desk: Desk, screen: HistoryScreen) -> None:
    """Choosing a value that is set takes it off again."""
    filters = screen.search.browsing.filters
    facets = list(screen.search.catalog.facets()) if screen.search.catalog else []
    if not (facets or filters):
        raise Problem("The conversations have the same state, account, model and workspace, so no filter would help.")
    rows = [
        (
            str(number),
            Text.assemble(
                marked(filters.get(facet) == value),
                (f"{facet:<11}", "muted"),
                formats.short_path(value) or "unknown",
                (f"  {count:,}", "muted"),
            ),
        )
        for number, (facet, value, count) in enumerate(facets)
    ]
    answer = await desk.ask(Picker("Filter", [("all", Text("  Everything")), *rows]))
    if answer == "all":
        filters.clear()
    else:
        facet, value, _ = facets[int(answer)]
        if filters.pop(facet, None) != value:
            filters[facet] = value
    screen.relist()


async def open_at(desk: Desk, path: str, step: int | None = None) -> bool:
    """In the live-turn view. False if it cannot be shown, in which case the view says why."""
    check_kept(path)
    while isinstance(desk.app.screen, Page):
        await desk.app.pop_screen()
    follower, scene = desk.supervisor.follower, desk.scene
    desk.dashboard.hide_welcome()
    follower.follow(path, picked=True)
    while not (scene.viewed and scene.viewed.conversation.path == path):
        if follower.path != path or (scene.failure and scene.failure.path == path):
            return False
        await asyncio.sleep(_LOOK_AGAIN)
    pane = desk.dashboard.turn
    pane.focus()
    pane.action_follow()
    if step is not None and scene.steps:
        position = min(bisect_left(scene.steps, step, key=lambda it: it.index), len(scene.steps) - 1)
        pane.sheet.unfolded.add(step)
        pane.select(position)
    return True


async def dropped(desk: Desk, listed: Listed) -> None:
    conversation = await read_conversation(listed.path)
    if not conversation.compactions:
        raise Problem("This conversation has not been compacted, so nothing was dropped.")
    found = await asyncio.to_thread(dropped_by, conversation)
    if isinstance(desk.app.screen, HistoryScreen):
        await desk.app.push_screen(DroppedScreen(desk, conversation, found))


async def resume(desk: Desk, listed: Listed) -> None:
    if listed.parent:
        raise Problem("A subagent is run by the conversation that started it. Resume that one.")
    if await open_at(desk, listed.path):
        await desk.run("driving.resume")


async def hand_off(desk: Desk, listed: Listed) -> None:
    if await open_at(desk, listed.path) and desk.scene.viewed:
        await desk.run("handoff.review", desk.scene.viewed.conversation)


async def export(desk: Desk, listed: Listed) -> None:
    """A name that cannot be used is asked for again."""
    from agytui.continuity.env_values import fit_to_share
    from agytui.conversations import markdown

    conversation = await asyncio.to_thread(fit_to_share, await read_conversation(listed.path))
    question = "A new Markdown file. Whatever looks like a secret is masked."
    typed = formats.short_path(Path.home() / f"agy-{listed.id[:8]}.md")
    while True:
        typed = await desk.ask(Question("Export", question, typed))
        path = desk.path(typed)
        try:
            await asyncio.to_thread(markdown.export, conversation, path)
        except Problem as problem:
            question = str(problem)
        else:
            return desk.tell(f"Exported to {formats.short_path(path)}.")
