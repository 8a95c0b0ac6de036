"""A driven turn that waits, in silence, for a subagent with a file of its own."""

import asyncio
import time

from agytui.conversations.subagents import Subagents
from agytui.supervisor.driving import watchdog
from tests.continuity.chat import Chat
from tests.rig.agy import driving, until
from tests.rig.screen import dashboard


async def waiting_turn(agy, driver):
    agy.script("Warm.", {"failure": "hang"})
    await driver.submit("Warm up")
    turn = asyncio.create_task(driver.submit("Delegate"))
    await until(lambda: agy.prompts[-1] == "Delegate")
    return turn


def test_only_its_own_subagents_that_have_been_written_since_are_found(home):
    earlier, resumed = (Chat(home.root / f"{name}.db", parent="top") for name in ("earlier", "resumed"))
    subagents = Subagents(home.gemini)
    resumed.read()
    family = {"child": "top", "grandchild": "earlier", "stranger": "another", "circle": "circle", "top": None}
    chats = [Chat(home.root / f"{name}.db", parent=parent) for name, parent in family.items()]
    assert set(subagents.files("top")) == {str(home.root / f"{name}.db") for name in ("resumed", "child", "grandchild")}
    for chat in (earlier, resumed, *chats):
        chat.close()


async def test_a_subagent_that_loops_stops_the_turn(agy, home):
    async with driving(agy) as (driver, _):
        turn = await waiting_turn(agy, driver)
        child = Chat(home.root / "child.db", parent=driver.link.conversation)
        child.loop()
        outcome = await turn
        child.close()
    assert outcome.kind == "tripped" and outcome.message.startswith("in a subagent, pytest failed in the same way")


async def test_a_turn_has_not_hung_while_its_subagent_works(agy, home, monkeypatch):
    async with driving(agy) as (driver, _):
        turn = await waiting_turn(agy, driver)
        child, began = Chat(home.root / "child.db", parent=driver.link.conversation), time.monotonic()
        command = child.call("run_command", {"CommandLine": "make"}, status=2)
        monkeypatch.setattr(watchdog, "SILENCE_SECONDS", 1)
        await until(lambda: turn.done() or time.monotonic() > began + 4)
        assert not turn.done()
        child.db.execute("UPDATE steps SET status = 3 WHERE idx = ?", (command,))
        child.close()
        assert (await turn).kind == "silence"


async def test_the_dashboard_says_that_the_loop_was_in_a_subagent(agy, home):
    agy.script({"failure": "hang"})
    async with dashboard(workspace=agy.workspace) as screen:
        await screen.press("i", *"Go", "enter")
        await screen.until(lambda: agy.prompts)
        child = Chat(home.root / "child.db", parent=screen.app.desk.driver.link.conversation)
        child.loop()
        await screen.until(lambda: any("in a subagent, pytest" in notice.text for notice in screen.app.scene.notices))
        child.close()
