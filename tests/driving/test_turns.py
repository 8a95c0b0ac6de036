"""Driven turns on Google's engine."""

import asyncio
import sys
import time

import pytest

from agytui.accounts.pool import change_account, load_pool
from agytui.accounts.readings import load_reading
from agytui.accounts.scheduler import blocking
from agytui.agy.stream import merge
from agytui.conversations.model import Prompt, Reply, Tool
from agytui.errors import Problem
from agytui.supervisor.driving import books, prompts, watchdog
from agytui.supervisor.events import Streamed
from tests.rig.agy import driving, stored, until

EDIT = {"edit": "cart.py", "old": "450", "new": "480"}
SLOW = {"run": f"'{sys.executable}' -c \"import signal; open('started', 'w'); signal.pause()\""}


def gist(steps):
    said = ((step.target if isinstance(step, Tool) else getattr(step, "text", "")).strip() for step in steps)
    return [text.rpartition("/")[2] for text in said if text]


async def test_a_second_turn_starts_no_process_and_nothing_is_doubled(agy):
    agy.script(
        {"thought": "Look.", "text": "Reading.", "read": "cart.py"}, EDIT, {"run": "echo hi"}, "First.", "Second."
    )
    async with driving(agy) as (driver, person):
        assert (await driver.submit("One")).kind == "done"
        launches, streams = len(agy.recorded("launch")), [e.steps for e in person.events if isinstance(e, Streamed)]
        whole = stored(driver).steps
        assert (await driver.submit("Two")).kind == "done"
        assert len(agy.recorded("launch")) == launches
    assert person.asked == ["echo hi"] and "480" in (agy.workspace / "cart.py").read_text()
    expected = ["One", "Reading.", "cart.py", "cart.py", "echo hi", "First."]
    for count in range(len(whole) + 1):  # whichever of the file and the stream is ahead
        assert gist(merge(whole[:count], 0, streams[-1])) == expected
    assert all(gist(merge(whole, 0, streamed)) == expected for streamed in streams)
    assert (load_reading("main").email, load_reading("main").plan) == ("main@example.com", "Google AI Pro")
    assert agy.processes() == []


async def test_options_a_question_an_image_and_a_denial(agy):
    (agy.workspace / "a b.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    agy.script({"question": "Mugs too?", "options": ["Yes", "No"]}, "Fine.", {"run": "touch denied"})
    async with driving(agy) as (driver, person):
        assert "gemini-4-argon" in [choice.value for choice in (await driver.options())["model"].choices]
        await driver.choose("model", "gemini-4-argon")
        await driver.choose("thought_level", "low")
        assert (await driver.submit('See @"a b.png"')).kind == "done"
        person.allows = False
        assert (await driver.submit("Touch it")).kind == "denied"
    first = agy.recorded("prompt")[0]
    assert (first["model"], [block["type"] for block in first["blocks"]]) == ("gemini-4-argon-low", ["text", "image"])
    assert "Mugs too?" in person.asked[0] and not (agy.workspace / "denied").exists()


async def test_steering_and_a_cancel_that_leaves_no_command_running(agy):
    agy.script(SLOW)
    async with driving(agy) as (driver, _):
        turn = asyncio.create_task(driver.submit("Wait"))
        await until((agy.workspace / "started").exists)
        assert await driver.submit("And this") is None
        await until(lambda: agy.prompts == ["Wait", "And this"])
        await driver.cancel()
        assert (await turn).kind == "cancelled"
        assert [*gist(stored(driver).steps), driver.job.draft].count("And this") == 1  # agy has it, or we do
        launches = len(agy.recorded("launch"))
        await until(lambda: not any("signal.pause" in command for command in agy.processes()))
        agy.script("Still here.")
        assert (await driver.submit("Again")).kind == "done"
        assert len(agy.recorded("launch")) == launches


@pytest.mark.parametrize(
    ("failure", "trouble"),
    [("capacity", ""), ("network", ""), ("crash", ""), ("empty", ""), ("eligibility", "eligibility"), ("quota", "")],
)
async def test_a_failure_is_named_and_only_quota_cools_anything(agy, failure, trouble):
    agy.script(*[{"failure": failure}])
    async with driving(agy) as (driver, _):
        assert (await driver.submit("Go")).kind == failure
        assert driver.job.draft in ("Go", prompts.CONTINUE)
    [facts] = books.known_accounts()
    assert bool(blocking(facts, "gemini-4-hydrogen", time.time())) == (failure == "quota")
    assert not blocking(facts, "claude-opus-5-5", time.time())
    assert (agy.main.trouble, agy.prompts, agy.processes()) == (trouble, ["Go"], [])


@pytest.mark.parametrize(("failure", "trouble"), [("signed_out", "signed_out"), ("network", "")])
async def test_a_sign_out_is_confirmed_and_a_keyring_timeout_is_network(agy, failure, trouble):
    agy.script(failure=failure)
    async with driving(agy) as (driver, _):
        assert (await driver.submit("Go")).kind == failure
        assert (driver.job.draft, agy.main.trouble, agy.prompts) == ("Go", trouble, [])


async def test_a_model_that_writes_an_error_has_hit_no_wall(agy):
    agy.script("\n⚠ Individual quota reached (429). Resets in 56m33s.\n")
    async with driving(agy) as (driver, _):
        assert (await driver.submit("Quote it")).kind == "done"
        assert [type(step) for step in stored(driver).steps if isinstance(step, Prompt | Reply)] == [Prompt, Reply]


async def test_the_watchdog_counts_silence_but_not_a_wait_for_the_person(agy, monkeypatch):
    agy.script("Warm.", {"run": "echo hi"}, {"failure": "hang"})
    async with driving(agy) as (driver, person):
        await driver.submit("Warm up")
        monkeypatch.setattr(watchdog, "SILENCE_SECONDS", 2)
        monkeypatch.setattr(watchdog, "TOOL_SILENCE_SECONDS", 2)

        async def slowly(_tool):
            asked = time.monotonic()
            await until(lambda: time.monotonic() > asked + 3.5)
            return True

        person.permit = slowly
        assert (await driver.submit("Go")).kind == "silence"
        assert [step.exit_code for step in stored(driver).steps if isinstance(step, Tool)] == [0]
        assert agy.processes() == []


def test_the_watchdog_limits():
    def hung(minutes, **state):
        calm = {"tool_running": False, "compacting": False, "waiting_for_person": False}
        return watchdog.has_hung(minutes * 60, **calm | state)

    assert [hung(9), hung(11), hung(239, tool_running=True), hung(241, tool_running=True)] == [False, True] * 2
    assert not hung(9999, compacting=True) and not hung(9999, waiting_for_person=True)


async def test_paid_credits_are_asked_about_before_the_first_prompt(agy, home):
    home.write_settings({"useG1Credits": True})
    async with driving(agy) as (driver, person):
        person.allows = False
        with pytest.raises(Problem, match="paid credits"):
            await driver.submit("Go")
        assert agy.prompts == []
        person.allows = True
        await driver.submit("Go")
        await driver.submit("Again")
    assert person.asked == ["credits", "credits"]


async def test_an_agy_without_acp_is_driven_in_print_mode_only_under_automation(agy, monkeypatch):
    monkeypatch.setenv("STANDIN_VERSION", "1.4.10")
    agy.script("One.", "Two.")
    async with driving(agy) as (driver, _):
        with pytest.raises(Problem, match="needs automation"):
            await driver.submit("Go")
        change_account(load_pool().active, automation=True)
        assert [(await driver.submit(prompt)).kind for prompt in ("Go", "On")] == ["done", "done"]
        assert gist(stored(driver).steps) == ["Go", "One.", "On", "Two."]


async def test_a_command_that_outlives_its_turn_can_be_cancelled(agy):
    agy.script("Started it.")
    async with driving(agy) as (driver, _):
        await driver.submit("Go")
        session, sent = driver.link.session, []
        update = {"sessionUpdate": "tool_call", "toolCallId": "late", "name": "run_command", "status": "in_progress"}
        await session._handle("session/update", {"sessionId": session.conversation, "update": update}, True)
        assert driver.at_work and not driver.busy
        session._connection.add_observer(lambda event: sent.append(event.message.get("method")))
        await driver.cancel()
        assert sent == ["session/cancel"] and not driver.at_work


@pytest.mark.parametrize("key", ["UseG1Credits", "modelprovider"])
async def test_a_setting_in_other_letter_case_is_named_and_nothing_is_sent(agy, home, key):
    home.write_settings({key: "gemini"})
    async with driving(agy) as (driver, _):
        with pytest.raises(Problem, match=f'has "{key}", which agy spells'):
            await driver.submit("Go")
    assert agy.prompts == []
