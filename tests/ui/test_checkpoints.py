"""Stories of checkpoints and the handoff, by keyboard."""

import asyncio
import errno
import os

import pytest

from agytui.continuity.checkpoints import restoring
from agytui.continuity.checkpoints.saving import listed, take
from agytui.errors import Problem
from tests.checkpoints.trees import everything, put
from tests.driving.test_turns import EDIT, SLOW
from tests.rig.agy import driving, until
from tests.rig.screen import dashboard


async def ask(screen, prompt):
    await screen.press("i")
    await screen.until(lambda: screen.app.desk and screen.app.focused is screen.app.desk.box)
    screen.app.desk.box.insert(prompt)
    await screen.press("enter", "escape")


async def finished(screen, answer):
    await screen.shows(answer, seconds=60)
    await screen.until(lambda: not screen.app.desk.driver.busy)


async def test_a_turn_is_compared_restored_and_brought_back(agy):
    put(agy.workspace, {".env": "A=1"})
    agy.script(EDIT, {"write": "[red]notes.md", "new": "[/oops] tea\n"}, "Tea is up.")
    then = everything(agy.workspace)
    async with dashboard((80, 24), agy.workspace) as screen:
        await screen.press("c")
        await screen.shows("has no checkpoints yet")
        await screen.press("escape")
        await ask(screen, "Raise the price")
        await finished(screen, "Tea is up.")
        before = everything(agy.workspace)
        await screen.press("c")
        await screen.shows("2 changes since then", "[red]notes.md", "+[/oops] tea", "skipped .env")
        await screen.press("right")
        await screen.shows("-TEA = 450", "+TEA = 480")
        await screen.press("enter")
        await screen.shows("Rewrite 1 · delete 1 · leave 1", "y go ahead")
        put(agy.workspace, {"late.txt": "typed meanwhile"})
        await screen.press("y")
        await screen.shows("late.txt changed after the preview", "delete 2")
        await screen.press("y")
        await screen.shows("1 file rewritten")
        assert everything(agy.workspace) == then
        await screen.press("c")
        await screen.shows("before restore", "u undo")
        await screen.press("u")
        await screen.shows("bring back 2")
        await screen.press("y")
        await screen.until(lambda: restoring.last_restore(agy.workspace).plan.title.startswith("undo"))
    (agy.workspace / "late.txt").unlink()
    assert everything(agy.workspace) == before


async def test_a_restore_ends_our_turn_first(agy):
    agy.script(EDIT, SLOW)
    async with dashboard(workspace=agy.workspace) as screen:
        await ask(screen, "Raise the price")
        await screen.shows("y allow once", seconds=60)
        await screen.press("y")
        await screen.until((agy.workspace / "started").exists)
        await screen.press("c")
        await screen.shows("2 changes since then")
        await screen.press("enter")
        await screen.shows("A turn is running")
        await screen.press("y")
        await screen.shows("y go ahead")
        assert not screen.app.desk.driver.busy
        await screen.press("y")
        await screen.shows("1 file rewritten")
    assert "450" in (agy.workspace / "cart.py").read_text()


async def test_a_turn_in_another_agy_stops_a_restore(agy, home):
    agy.script(EDIT, SLOW)
    checkpoint = take(agy.workspace, "")
    async with driving(agy) as (driver, _):
        turn = asyncio.create_task(driver.submit("Raise the price"))
        await until((agy.workspace / "started").exists)
        result = home.run("checkpoint", "restore", checkpoint.id, "-y", "-C", str(agy.workspace))
        await driver.cancel()
        await turn
    assert result.exit_code == 1 and "middle of a turn" in result.output
    assert "480" in (agy.workspace / "cart.py").read_text()


async def test_an_interrupted_restore_is_finished(agy, monkeypatch):
    async with dashboard(workspace=agy.workspace) as screen:
        await screen.press("s")
        await screen.shows("Checkpoint saved: 1 file")
        put(agy.workspace, {"cart.py": "broken", "new": ""})

        def fail(*_):
            raise OSError(errno.EIO, "Input/output error")

        with monkeypatch.context() as patch, pytest.raises(Problem, match="stopped"):
            patch.setattr(
                os,
                "unlink",
                lambda path, unlink=os.unlink: fail() if os.fsencode(path).endswith(b"new") else unlink(path),
            )
            restoring.restore(agy.workspace, listed(agy.workspace)[0].id)
        await screen.press("c")
        await screen.shows("A restore was interrupted", "f finish")
        await screen.press("f")
        await screen.shows("Finish the restore?", "delete 1")
        await screen.press("y")
        await screen.shows("1 file rewritten")
    assert os.listdir(agy.workspace) == ["cart.py"]


async def test_an_edited_brief_starts_a_fresh_conversation_on_another_account_and_model(agy):
    other = agy.add("other")
    agy.script(EDIT, "Tea is up.")
    agy.script("Taken over.", account=other)
    async with dashboard(workspace=agy.workspace) as screen:
        await ask(screen, "Raise the price")
        await finished(screen, "Tea is up.")
        await screen.press("h")
        await screen.shows("# Handoff", "TEA = 480", "tokens, in place of")
        await screen.press("e", *"am", "enter", "escape", "escape")
        await screen.shows("Your edits to the brief would be lost")
        await screen.press("escape")
        await screen.shows("a account")
        await screen.press("a")
        await screen.shows("enter choose")
        await screen.press("down", "enter")
        await screen.shows("Goes to other")
        await screen.press("m")
        await screen.shows("hide or unhide", seconds=60)
        await screen.press("down", "enter")
        await screen.shows("Goes to other")
        assert len(agy.prompts) == 1
        await screen.press("enter")
        await finished(screen, "Taken over.")
    first, second = agy.recorded("prompt")
    assert agy.prompts[1].startswith("am\n# Handoff") and "Raise the price" in agy.prompts[1]
    assert all(first[key] != second[key] for key in ("conversation", "model", "gemini_dir"))
    assert len(list(other.gemini_dir.glob("*/conversations/*.db"))) == 1
