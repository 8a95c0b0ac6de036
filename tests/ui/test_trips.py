"""A trip and the re-grounding note, from the keyboard."""

import pytest

from agytui.continuity.checkpoints.saving import listed, take
from agytui.supervisor.driving import prompts
from agytui.supervisor.driving.guard import Alarm
from tests.continuity.chat import Chat
from tests.rig.screen import dashboard


@pytest.fixture
def chat(home, monkeypatch):
    monkeypatch.setattr(Alarm, "raised", lambda *_: None)  # so that only the key opens the review
    workspace = home.path / "shop"
    workspace.mkdir()
    (workspace / "cart.py").write_text("TEA = 450\n")
    take(workspace, "before the turn")
    chat = Chat(home.root / "chat.db", workspace)
    (workspace / "cart.py").write_text("TEA = '[red]480'\n")
    return chat


async def test_a_trip_shows_its_evidence_and_each_way_on_is_a_draft(chat):
    chat.loop()
    chat.close()
    async with dashboard((80, 24)) as screen:
        await screen.shows("same × 3", "reviews it")
        for key, draft in (("c", prompts.CONTINUE), ("d", "You were stopped: pytest failed")):
            await screen.press("T")
            await screen.shows("The loop cost 4K tokens", "assert 4 == 5", "saved as checkpoint", "c continue")
            await screen.press(key)
            await screen.until(lambda draft=draft: screen.app.desk.box.text.startswith(draft))
            await screen.press("escape")
    assert [checkpoint.reason[:5] for checkpoint in listed(chat.workspace)] == ["trip:", "befor"]


async def test_the_note_is_offered_after_a_compaction_to_copy_or_to_edit(chat):
    chat.edit()
    async with dashboard() as screen:
        await screen.shows("cart.py")
        await screen.press("T", "R")
        await screen.shows("No breaker has tripped", "has not been compacted")
        chat.summary()
        chat.close()
        await screen.shows("R re-grounds the agent")
        for key, where in (("y", lambda: screen.app.clipboard), ("i", lambda: screen.app.desk.box.text)):
            await screen.press("R")
            await screen.shows("TEA = '[red]480'", "y copy")
            await screen.press(key)
            await screen.until(lambda where=where: "TEA = '[red]480'" in where())


async def test_restore_goes_back_to_before_the_turn(chat):
    chat.loop()
    chat.close()
    async with dashboard() as screen:
        await screen.shows("same × 3", "reviews it")
        await screen.press("T")
        await screen.shows("r restore files to")
        await screen.press("r")
        await screen.shows("before the turn?", "y go ahead")
        await screen.press("y")
        await screen.until(lambda: (chat.workspace / "cart.py").read_text() == "TEA = 450\n")
