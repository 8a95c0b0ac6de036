"""Kill -9 of the real dashboard, and of agy under it. Every other kill comes just before a file is put in place."""

import asyncio
import random
import signal
import sys
import time
from contextlib import suppress

import psutil
import pytest

from agytui.accounts import transfer
from agytui.accounts.pool import load_pool
from agytui.agy.settings import settings_path
from agytui.conversations.folders import conversation_path
from agytui.conversations.reader import Reader
from agytui.supervisor.driving import prompts
from tests.driving.test_turns import SLOW
from tests.faults.size import sized
from tests.faults.truth import assert_exact_totals, strays
from tests.history.writing import Writer
from tests.rig.agy import driving, until
from tests.rig.home import PROGRAM
from tests.rig.terminal import Terminal

MORTAL = """
import os, signal, sys
from agytui.cli import main
left, armed = int(sys.argv.pop(1)), sys.argv.pop(1)
def count(event, arguments):
    global left
    if event == "os.rename" and ".pyc" not in str(arguments) and os.path.exists(armed) and (left := left - 1) == 0:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
main()
"""
WORK = [{"text": "Looking at it now.", "read": "cart.py"}, {"write": "NOTES.md", "new": "Tea.\n"}, {"run": "echo hi"}]


class Turn:
    """The last command never ends, so that there is something to leave behind."""

    renames, seconds = 8, 4.0

    def prepare(self, agy, number):
        agy.script(*WORK, SLOW, pace=0.02)
        prompts.save_draft("")

    async def lead_up(self, terminal, number):
        terminal.press("i")
        await terminal.shows("enter send")
        terminal.press(f"Task {number}.")
        await terminal.shows(f"▌ Task {number}.")
        return "\r"

    def check(self, agy, number):
        assert {*agy.prompts} <= {*prompts.history()}


class Switch:
    renames, seconds = 2, 0.25

    def prepare(self, agy, number):
        self.path = conversation_path(load_pool().current.gemini_dir, f"chat-{number}")
        with Writer(self.path, time.time(), workspace=agy.workspace) as writer:
            for _ in range(100):
                writer.turn(f"Task {number}.", 7, text="Done. " * 100)
        self.path.touch()  # the newest, so the one on the screen
        self.before = self.path.read_bytes()

    async def lead_up(self, terminal, number):
        await terminal.shows(f"Task {number}.")
        terminal.press("r")
        await terminal.shows("enter send")
        return "\x1b2" if load_pool().active == "main" else "\x1b1"

    def check(self, agy, number):
        copies = transfer.copies(self.path.stem, load_pool().accounts)
        assert self.path.read_bytes() == self.before
        assert {len(Reader(str(copy)).read().steps) for copy in copies} == {200}


class Indexing:
    """A backlog goes to worker processes."""

    renames, seconds = 0, 1.5

    def prepare(self, agy, number):
        for file in range(40):
            with Writer(
                conversation_path(agy.main.gemini_dir, f"{number}-{file}"), 1.7e9 + number * 99 + file
            ) as writer:
                writer.db.execute("BEGIN")
                for _ in range(20):
                    writer.answer(7)
                writer.db.execute("COMMIT")

    async def lead_up(self, terminal, number):
        return ""

    def check(self, agy, number):
        pass


def settings_of(pool):
    return pool.accounts, [settings_path(account.gemini_dir).read_bytes() for account in pool.accounts]


@pytest.mark.parametrize(("story", "kills"), [(Turn, sized(1, 40)), (Switch, sized(1, 40)), (Indexing, sized(1, 20))])
async def test_a_killed_dashboard_loses_nothing_and_the_next_start_clears_up(home, agy, tmp_path, story, kills):
    home.write_settings({"toolPermission": "always-proceed"})
    agy.add("work")
    chance, story, armed, before = random.Random(5), story(), tmp_path / "armed", settings_of(load_pool())
    left = {"processes": 0, "files": 0}
    for number in range(kills + 1):
        armed.unlink(missing_ok=True)
        renames = chance.randint(1, story.renames) if story.renames and number % 2 == 0 else 0
        if number < kills:
            story.prepare(agy, number)
        with Terminal(sys.executable, "-c", MORTAL, str(renames), armed, agy.workspace) as terminal:
            await terminal.shows("2 work")
            if number == kills or not isinstance(story, Indexing):
                await cleared(home, agy, terminal)
            if number == kills:
                assert await terminal.quit() == 0
                break
            keys = await story.lead_up(terminal, number)
            armed.touch()
            terminal.press(keys)
            with suppress(TimeoutError):
                moment = 3 * story.seconds + 2 if renames else chance.uniform(0, story.seconds)
                await until(lambda: terminal.process.poll() is not None, moment)
        assert terminal.process.returncode == -signal.SIGKILL, terminal.text
        left["processes"] += bool(agy.processes())
        left["files"] += bool(strays(home))
        story.check(agy, number)
        assert settings_of(load_pool()) == before
    await until(lambda: not agy.processes(), 20)
    assert_exact_totals(home)
    print(f"{kills} kills of the dashboard ({type(story).__name__}); those that left something to clear up: {left}")


async def cleared(home, agy, terminal):
    """The new dashboard's own indexer ends by itself."""

    def remains():
        return [*strays(home), *(command for command in agy.processes() if MORTAL.strip() not in command)]

    with suppress(TimeoutError):
        await until(lambda: not remains(), 30)
    assert not remains(), terminal.text


async def test_a_killed_agy_is_a_crash_that_leaves_nothing_and_the_next_prompt_works(home, agy):
    chance, kills, crashes = random.Random(3), sized(1, 40), 0
    async with driving(agy) as (driver, _):
        for number in range(kills):
            agy.script(*WORK, SLOW, pace=0.02)
            turn = asyncio.create_task(driver.submit(f"Task {number}."))
            await until(lambda: driver.link.session and driver.link.session.process)
            if number % 8 < 7:  # the rest strike while it starts
                await until(lambda: driver.seat.phase == "working")
            await asyncio.sleep(chance.uniform(0, 1.5))  # the moment of the kill
            psutil.Process(driver.link.session.process._process.pid).kill()
            crashes += (await turn).kind == "crash"
            await until(lambda: not agy.processes(), 20)
            assert f"Task {number}." in (driver.job.draft, *agy.prompts)
        agy.script("Finished.")
        assert (await driver.submit("Go on.")).kind == "done"
    assert (crashes, strays(home), agy.processes(), agy.main.trouble) == (kills, [], [], "")
    assert assert_exact_totals(home)["calls"]
    print(f"{kills} kills of agy")


@pytest.mark.parametrize("hangs_up", sized([False], [False, True]))
async def test_a_terminal_that_goes_away_mid_turn_leaves_no_process(home, agy, hangs_up):
    """With no signal, as under `nohup`, and with one. Nothing can be written to it either way."""
    home.write_settings({"toolPermission": "always-proceed"})
    agy.script(SLOW)
    with Terminal(PROGRAM, agy.workspace) as terminal:
        await terminal.shows("1 main")
        terminal.press(await Turn().lead_up(terminal, 0))
        await until((agy.workspace / "started").exists)
        terminal.vanish()
        if hangs_up:
            await asyncio.sleep(1.1)  # a shell passes the signal on, so a repaint can come first
            terminal.process.send_signal(signal.SIGHUP)
        await until(lambda: terminal.process.poll() is not None and not agy.processes(), 30)
