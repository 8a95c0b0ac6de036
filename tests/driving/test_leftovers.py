"""Nothing that agy started outlives a kill for long."""

import asyncio
import subprocess

import psutil

from agytui.accounts.pool import change_account
from agytui.agy.family import Family, end_leftovers
from agytui.paths import data_dir
from tests.driving.test_turns import SLOW
from tests.rig.agy import driving, until
from tests.rig.home import PROGRAM


async def test_a_killed_agy_takes_its_command_with_it(agy):
    agy.script(SLOW)
    async with driving(agy) as (driver, _):
        turn = asyncio.create_task(driver.submit("Wait"))
        await until((agy.workspace / "started").exists)
        psutil.Process(agy.recorded("prompt")[0]["pid"]).kill()
        assert (await turn).kind == "crash"
        await until(lambda: not agy.processes(), 10)


async def test_the_next_start_ends_what_a_killed_agytui_left_but_not_a_living_ones(agy):
    change_account("main", automation=True)
    agy.script(SLOW)
    with subprocess.Popen([PROGRAM, "run", "Wait", "--mode", "auto"], cwd=agy.workspace) as ours:
        await until((agy.workspace / "started").exists)
        end_leftovers()
        assert any("signal.pause" in command for command in agy.processes())
        ours.kill()
    end_leftovers()
    await until(lambda: not agy.processes(), 10)


def test_a_note_that_comes_after_the_end_leaves_no_record():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        family = Family.founded("mark", process.pid)
    family.forget()
    family.note()
    assert list((data_dir() / "running").iterdir()) == []
