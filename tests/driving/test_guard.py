"""Breakers on Google's engine: in driven turns, and through the hook in plain agy."""

import subprocess
import sys
import time

import pytest

from agytui.accounts.pool import MAIN, change_account
from agytui.agy.stream import Stream
from agytui.config.loading import current_config
from agytui.continuity.breakers import findings
from agytui.continuity.checkpoints.saving import listed
from agytui.conversations.model import Note, Status, Tool
from agytui.conversations.reader import Reader
from agytui.demo import shop, standin
from agytui.supervisor.driving.guard import Alarm, Guard
from agytui.supervisor.view import view_of
from tests.continuity.chat import FAILS, Chat
from tests.rig.agy import ALL_ON, driving, stored
from tests.rig.outside import configure

CHECK = {"run": f"'{sys.executable}' -B cart.py"}
LOOP = [line for n in range(8) for line in ({"write": "cart.py", "new": "\n" * n + "1 / 0\n"}, CHECK)]
CYCLE = [{"read": "cart.py"}, {"run": "ls"}] * 8
PACE = 0.4
"""A real model takes seconds to answer."""


def served(agy, script):
    return len(script) - len(standin.read_control(agy.main.gemini_dir).script)


def guarded(agy, home, headless=False):
    home.write_settings({"toolPermission": "always-proceed"})
    change_account(MAIN, **ALL_ON)
    return driving(agy, headless=headless)


@pytest.mark.parametrize(
    ("script", "headless", "evidence"),
    [(LOOP, False, "same way"), (LOOP, True, "same way"), (CYCLE, False, "a cycle of 2")],
    ids=["acp", "print mode", "a cycle"],
)
async def test_a_driven_loop_gets_at_most_one_more_model_call(agy, home, script, headless, evidence):
    agy.script(*script, pace=PACE)
    async with guarded(agy, home, headless) as (driver, _):
        outcome = await driver.submit("Go.")
    assert outcome.kind == "tripped" and evidence in outcome.message and "The loop cost" in outcome.message
    assert served(agy, script) in (6, 7) and agy.prompts == ["Go."]


async def test_a_budget_stops_a_turn_and_going_on_does_not_trip_at_once(agy, home):
    configure("[breakers]\nturn_budget = 20_000\n")
    agy.script(*LOOP, pace=PACE)
    async with guarded(agy, home) as (driver, _):
        assert "passed its budget of 20K" in (await driver.submit("Go.")).message
        [trip] = findings(stored(driver), current_config().breakers)
        assert served(agy, LOOP) <= (trip.step + 1) // 2 + 1
        agy.script(CHECK, "Done.")
        assert (await driver.submit("Go on.")).kind == "done"


async def test_the_stream_alone_trips_when_the_file_is_behind():
    stream = Stream()
    guard = Guard(stream, lambda: None, -1, list)
    for number in range(6):
        action, result = ("run", {"output": FAILS, "exit_code": 1}) if number % 2 else ("edit", {})
        assert guard.trip is None
        stream.tool(Tool(number, Status.DONE, 0, None, action, action, "pytest", call_id=str(number), **result))
        guard.streamed()
    assert (await guard.tripped()).evidence == "pytest failed in the same way 3 times"


def test_a_watched_trip_raises_the_alarm_once_and_an_old_one_never(home):
    chat, alarm, now = Chat(home.root / "chat.db"), Alarm(), time.time()
    raised = [(chat.loop(1), alarm.raised(view_of(chat.conversation), now))[1] for _ in range(5)]
    assert [bool(trip) for trip in raised] == [False, False, True, False, False]
    assert Alarm().raised(view_of(chat.conversation), now + 600) is None
    chat.ask()
    assert Alarm().raised(view_of(chat.conversation), now) is None
    chat.close()


def plain_agy(agy, typed):
    argv = [agy.program, "--dangerously-skip-permissions"]
    return subprocess.run(argv, input=typed, cwd=agy.workspace, capture_output=True, text=True, check=True).stdout


def test_plain_agy_is_stopped_with_no_more_calls_and_goes_on_at_a_prompt(agy, home, monkeypatch):
    monkeypatch.setenv("STANDIN_HOOK_ARGV", "1")
    home.run("connect", "--only", "hook", "--yes")
    agy.script(*LOOP[:8], "Still stuck.")
    stopped, _, went_on = plain_agy(agy, "Fix it\nGo on\n").partition("⚠ agytui stopped this turn")
    assert stopped.count("[run failed]") == 3 and "Send any prompt to go on" in went_on and "Still stuck." in went_on
    assert [checkpoint.reason[:4] for checkpoint in listed(agy.workspace)] == ["befo", "trip", "befo"]


def test_plain_agy_is_regrounded_once_after_a_compaction(agy, home):
    shop.build_shop(agy.workspace)
    home.run("connect", "--only", "hook", "--yes")
    reads = [{"read": f"catalog/{name}.py"} for name in shop.DEPARTMENTS[:6]]
    agy.script({"write": "rates.py", "new": "VAT_PERCENT = 19\n"}, *reads, "Read.", compact_at=60_000)
    plain_agy(agy, "Go\n")
    stored = Reader(str(next(home.root.glob("*.db")))).read()
    (note,) = (step for step in stored.steps if isinstance(step, Note))
    (compaction,) = stored.compactions
    assert "VAT_PERCENT = 19" in note.text and note.index > compaction.step
    assert "{reground} re-grounds the agent" in [happening.hint for happening in view_of(stored).happenings]
