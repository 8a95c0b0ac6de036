"""A task that a quota wall stopped."""

import time

import pytest

from agytui.accounts.pool import change_account
from agytui.continuity import parking
from agytui.continuity.checkpoints.saving import listed
from agytui.demo.standin import Bucket
from agytui.ledger.store import open_ledger
from agytui.supervisor.driving import prompts, recovery
from agytui.supervisor.parked_watch import open_tasks
from tests.driving.test_turns import EDIT
from tests.rig.agy import driving
from tests.rig.screen import dashboard


@pytest.fixture
async def parked(agy, monkeypatch):
    """Gives a function that brings the reset forward to now."""
    monkeypatch.setattr(recovery, "AFTER_RESET", 0)
    agy.script(EDIT, {"failure": "quota"}, models=["gemini-4-hydrogen"])
    async with driving(agy) as (driver, _):
        assert (await driver.submit("Raise tea")).kind == "quota"

    def reset():
        [task] = parking.parked_tasks()
        parking.park(parking.replace(task, resets_at=time.time() + 1))
        with open_ledger() as db:
            db.execute("UPDATE walls SET resets_at = ?", (time.time(),))
        agy.script("Finished.", buckets={"gemini-5h": Bucket()})

    return reset


async def test_the_countdown_survives_a_restart_and_a_key_resumes(agy, parked):
    assert [checkpoint.reason for checkpoint in listed(agy.workspace)] == ["at a quota wall", "before: Raise tea"]
    async with dashboard() as screen:
        await screen.shows("W parked, back in 4 h 5")
    parked()
    async with dashboard() as screen:
        await screen.shows("W goes on")
        await screen.press("W")
        await screen.shows(prompts.CONTINUE, "enter send")
        assert agy.prompts == ["Raise tea"]
        await screen.press("enter")
        await screen.shows("Finished.", "Raise tea · driving")
    assert parking.parked_tasks() == []


async def test_with_automation_one_of_two_dashboards_resumes_it_once(agy, parked):
    change_account("main", automation=True)
    parked()
    async with dashboard() as first, dashboard() as second:
        await first.shows("Finished.")
        await second.shows("Finished.")
    assert agy.prompts == ["Raise tea", prompts.CONTINUE]


async def test_a_task_that_went_on_in_plain_agy_is_dropped(agy, home, parked):
    parked()
    [task] = open_tasks()
    home.run_apart("account", "exec", "main", f"--conversation={task.conversation}", input="Go on\n/quit\n")
    assert open_tasks() == []
