"""A conversation that moves between accounts, by hand and unattended."""

import asyncio
import subprocess
import time

import pytest

from agytui.accounts import manage, sign_in, transfer
from agytui.accounts.pool import change_account, load_pool
from agytui.accounts.refresh import refresh_quota
from agytui.agy.acp import AcpSession
from agytui.agy.outcomes import Outcome, Refused
from agytui.conversations.reader import Reader
from agytui.demo.standin import Bucket
from agytui.errors import Problem
from agytui.supervisor.driving import prompts, recovery
from agytui.system import locks
from tests.driving.test_turns import EDIT, SLOW, gist
from tests.rig.agy import ALL_ON, driving, stored, until
from tests.rig.home import PROGRAM
from tests.rig.rows import Builder, usage
from tests.rig.screen import dashboard

WALL = {"failure": "quota"}


async def test_there_and_back_with_tokens_counted_once(agy, home):
    work = agy.add("work")
    agy.script("On main.", "Main again.")
    agy.script("On work.", account=work)
    async with driving(agy) as (driver, _):
        await driver.submit("One")
        assert "cache is cold" in await driver.switch(work)
        await driver.submit("Two")
        await driver.switch(agy.main)
        await driver.submit("Three")
        conversation = stored(driver)
    assert gist(conversation.steps) == ["One", "On main.", "Two", "On work.", "Three", "Main again."]
    report = home.json("report", "--by", "account")
    assert {group["key"]: group["calls"] for group in report["groups"]} == {"main": 2, "work": 1}
    assert report["totals"]["input"] == sum(call.usage.input for call in conversation.calls)


def test_a_copy_has_the_wal_and_the_brain_and_overwrites_no_newer_turn(home):
    source, target = home.root / "c.db", home.path / "other" / "conversations" / "c.db"
    built = Builder(source)
    built.prompt("One")
    built.reply(usage(1))
    plan = home.root.parent / "brain" / "c" / "plan.md"
    plan.parent.mkdir(parents=True)
    plan.write_text("The plan.")
    left = home.add(source, root=home.path / "crashed" / "conversations")  # its rows are only in the -wal
    built.close()
    assert transfer.bring([left], target) and not transfer.bring([source, target], target)
    assert Reader(str(target)).read().steps == Reader(str(source)).read().steps

    for path, text in ((target, "Only here"), (source, "Only there")):
        other = Builder(home.path / f"{text}.db", started=built.now + len(text))
        other.prompt(text)
        other.db.execute("ATTACH ? AS t", (str(path),))
        other.db.execute("INSERT INTO t.steps SELECT 2, step_type, status, metadata, step_payload FROM main.steps")
        other.close()
    with pytest.raises(Problem, match="has turns that the newer copy"):
        transfer.bring([source, target], target)
    assert Reader(str(target)).read().steps[-1].text == "Only here"
    assert transfer.bring([source], home.path / "third" / "conversations" / "c.db")
    assert (home.path / "third" / "brain" / "c" / "plan.md").read_text() == "The plan."


async def test_a_conversation_that_another_agy_has_open_is_neither_prompted_nor_moved(agy, home):
    work = agy.add("work")
    async with driving(agy) as (driver, _):
        await driver.submit("One")
        await driver.close()
        with locks.exclusive(home.root.parent / "presence" / f"{driver.link.conversation}.lock"):
            with pytest.raises(Problem, match=r"Another agy has this conversation open.*/quit"):
                await driver.submit("Two")
            assert "has not come along" in await driver.switch(work)
    assert agy.prompts == ["One"] and not list(work.gemini_dir.glob("*/conversations/*.db"))


async def test_with_rotation_on_both_it_goes_on_without_repeating_work(agy):
    change_account("main", **ALL_ON)
    agy.add("unwilling", automation=True)
    work = agy.add("work", **ALL_ON)
    agy.script(EDIT, WALL)
    agy.script("Finished.", account=work)
    async with driving(agy) as (driver, person):
        assert (await driver.submit("Raise tea")).kind == "done"
        assert gist(stored(driver).steps) == ["Raise tea", "cart.py", prompts.CONTINUE, "Finished."]
    assert load_pool().current.name == "work" and "Switched to work" in person.notices[-1]


async def test_without_rotation_it_changes_model_and_keeps_the_account(agy):
    change_account("main", automation=True)
    agy.add("work", **ALL_ON)
    agy.script(WALL, "Finished.")
    async with driving(agy) as (driver, _):
        assert (await driver.submit("Go")).kind == "done"
    assert load_pool().active == "main" and "sonnet" in agy.recorded("prompt")[-1]["model"]  # and not the dearer Opus


async def test_with_no_other_way_it_waits_for_the_reset(agy, monkeypatch):
    monkeypatch.setattr(recovery, "AFTER_RESET", 1.5)
    change_account("main", automation=True)
    agy.script("Warm.", models=["gemini-4-hydrogen"])
    async with driving(agy) as (driver, person):
        await driver.submit("Warm up")
        agy.script("Back.", buckets={"gemini-5h": Bucket(0, time.time() + 5)})
        assert (await driver.submit("Go", longest_wait=60)).kind == "done"
    assert "going on in" in person.notices[-1]


async def test_retries_are_bounded(agy, monkeypatch):
    monkeypatch.setattr(recovery, "RETRY_PAUSES", (0, 0, 0))
    change_account("main", automation=True)
    agy.script(failure="capacity")
    async with driving(agy) as (driver, _):
        assert (await driver.submit("Go")).kind == "capacity"
    assert len(agy.prompts) == 1 + recovery.ATTEMPTS


@pytest.mark.parametrize("failure", ["suspension", "verification"])
async def test_a_suspension_stops_everything_with_every_switch_on(agy, home, failure):
    change_account("main", **ALL_ON)
    work = agy.add("work", **ALL_ON)
    agy.script(EDIT, {"failure": failure})
    async with driving(agy) as (driver, _):
        assert (await driver.submit("Go")).kind == failure
        launches = len(agy.recorded("launch"))
        for attempt in (driver.submit("Again"), driver.switch(work), refresh_quota(work), driver.options()):
            with pytest.raises(Problem, match="agytui has stopped"):
                await attempt
        assert agy.processes() == []
    for command in (("run", "Go", "--account", "work"), ("account", "use", "work"), ("account", "login", "work")):
        assert "agytui has stopped" in home.run_apart(*command).stderr
    assert (agy.prompts, len(agy.recorded("launch")), load_pool().active) == (["Go"], launches, "main")
    home.run("account", "clear", "main")
    assert home.run("account", "use", "work").exit_code == 0


@pytest.mark.parametrize("set_back", [0, 3600], ids=["", "after the clock is set back"])
async def test_a_turn_made_in_plain_agy_meanwhile_is_not_overwritten(agy, set_back):
    agy.script("First.", "Plain.", "Third.")
    async with driving(agy) as (driver, _):
        await driver.submit("One")
        known = driver.link.progress
        driver.link.progress = known._replace(prompted_at=known.prompted_at + set_back)
        command = PROGRAM, "account", "exec", "main", f"--conversation={driver.link.conversation}"
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, cwd=agy.workspace) as plain:
            plain.stdin.write(b"Two\n")
            plain.stdin.flush()
            await until(lambda: "Plain." in gist(stored(driver).steps))
            with pytest.raises(Problem, match="Another agy"):
                await driver.submit("Three")
            plain.stdin.write(b"/quit\n")
        await driver.submit("Three")
        assert gist(stored(driver).steps) == ["One", "First.", "Two", "Plain.", "Three", "Third."]


async def test_a_turn_stays_with_its_account_when_another_is_made_active(agy):
    work = agy.add("work", automation=True)
    agy.script({"run": "ls"}, {"failure": "capacity"})
    async with driving(agy) as (driver, person):

        async def meanwhile(_tool):
            manage.use(work)
            return True

        person.permit = meanwhile
        assert (await driver.submit("Go")).kind == "capacity"
    assert agy.prompts == ["Go"]


async def test_a_prompt_straight_after_a_switch_goes_to_the_new_account(agy):
    work = agy.add("work")
    async with driving(agy) as (driver, _):
        await driver.submit("One")
        await asyncio.gather(driver.switch(work), driver.submit("Two"))
    assert agy.recorded("prompt")[-1]["gemini_dir"] == str(work.gemini_dir)


async def test_a_suspension_of_another_account_stops_a_running_turn(agy):
    work = agy.add("work")
    agy.script(SLOW)
    async with driving(agy) as (driver, _):
        turn = asyncio.create_task(driver.submit("Wait"))
        await until((agy.workspace / "started").exists)
        change_account(work.id, trouble="suspension")
        with pytest.raises(Problem, match="agytui has stopped"):
            await driver.submit("Steer")
        assert "agytui has stopped" in str(await turn)


async def test_a_suspension_that_plain_agy_meets_stops_agytui(agy, home):
    agy.script({"failure": "suspension"})
    async with dashboard() as screen:
        await asyncio.to_thread(home.run_apart, "account", "exec", "main", input="Go\n/quit\n")
        await screen.shows("suspended", "stopped")


@pytest.mark.parametrize("command", [("doctor", "--online"), ("plan", "Go", "--list-models")])
def test_a_demand_for_verification_in_answer_to_any_question_stops_everything(agy, home, command):
    agy.add("work")
    agy.script(failure="verification")
    assert home.run_apart(*command).returncode == 1
    assert agy.main.trouble == "verification"
    assert [row["argv"][-1] for row in agy.recorded("launch")].count("models") == 1


async def test_a_suspension_at_the_end_of_a_sign_in_is_not_passed_over(agy, monkeypatch):
    async def suspended(*_):
        raise Refused(Outcome("suspension"))

    async def signs_in(*_, **__):
        return 0

    work = agy.add("work")
    monkeypatch.setattr(AcpSession, "identify", suspended)
    monkeypatch.setattr(sign_in, "run_on_terminal", signs_in)
    with pytest.raises(Problem, match="agytui has stopped"):
        await sign_in.sign_in(work)
    assert load_pool().get(work.id).trouble == "suspension"


async def test_an_added_account_takes_no_prompt_from_an_agy_that_shares_the_main_sign_in(agy):
    manage.use(agy.add("work"))
    launcher = agy.program.read_text()
    agy.program.write_text(launcher.replace("\n", "\nunset AGY_CLI_FORCE_FILE_TOKEN_STORAGE\n", 1))
    async with driving(agy) as (driver, _):
        with pytest.raises(Problem, match="did not confirm that it keeps sign-ins apart"):
            await driver.submit("Go")
        agy.program.write_text(launcher)
        await driver.submit("Again")
    last = agy.recorded("launch")[-1]
    assert agy.prompts == ["Again"] and last["env"]["AGY_CLI_DISABLE_AUTO_UPDATE"] == "true"
    assert [word.partition("=")[0] for word in last["argv"]] == ["acp", "--gemini_dir", "--log-file"]


def test_progress_is_told_without_the_clock():
    known = transfer.Progress(turns=2, prompted_at=500)
    after_setting_back, after_a_rewind, older = (transfer.Progress(*it) for it in ((3, 100), (2, 600), (1, 400)))
    assert [it.is_past(known) for it in (after_setting_back, after_a_rewind, older, known)] == [
        True,
        True,
        False,
        False,
    ]
