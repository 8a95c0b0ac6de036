"""The continuity engine's parts together, on Google's engine."""

import asyncio
import json

from agytui.accounts.pool import change_account
from agytui.continuity.checkpoints.saving import listed
from tests.driving.test_guard import LOOP, PACE, served
from tests.rig.screen import dashboard


async def test_a_driven_loop_trips_and_is_restored(agy, home):
    home.write_settings({"toolPermission": "always-proceed"})
    agy.script(*LOOP, pace=PACE)
    async with dashboard(workspace=agy.workspace) as screen:
        await screen.shows("always-proceed")
        await screen.press("i", *"Fix it", "enter")
        await screen.shows("Breaker tripped", "same way 3 times", "The loop cost", "r restore files", seconds=90)
        assert served(agy, LOOP) in (6, 7) and not screen.app.desk.driver.busy
        assert [checkpoint.reason.partition(":")[0] for checkpoint in listed(agy.workspace)] == ["trip", "before"]
        await screen.press("r")
        await screen.shows("cart.py", "y go ahead")
        await screen.press("y")
        await screen.until(lambda: (agy.workspace / "cart.py").read_text() == "TEA = 450\nMUG = 1200\n")
    assert agy.prompts == ["Fix it"]


async def test_a_watched_loop_raises_the_alarm(agy, home):
    agy.script(*LOOP[:7], "I give up.")
    async with dashboard() as screen:
        arguments = "account", "exec", "main", "--dangerously-skip-permissions"
        await asyncio.to_thread(home.run_apart, *arguments, input="Go\n/quit\n")
        await screen.shows("Breaker tripped", "d redirect")


def test_run_stops_at_a_loop_and_before_a_turn_that_cannot_fit(agy, home):
    change_account("main", automation=True)
    agy.script(*LOOP, pace=PACE)
    done = home.run_apart("run", "Fix it", "--mode", "auto", "--dir", agy.workspace, "--json")
    assert (done.returncode, json.loads(done.stdout)["outcome"]) == (8, "tripped")
    home.statusline({"quota": {"gemini-5h": {"remaining_fraction": 0, "reset_in_seconds": 3600}}})
    refused = home.run_apart("run", "Again", "--model", "gemini-4-hydrogen-high")
    assert (refused.returncode, agy.prompts) == (3, ["Fix it"]) and "Nothing was sent" in refused.stderr
