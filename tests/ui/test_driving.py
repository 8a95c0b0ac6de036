"""Stories of working with agy from the dashboard."""

import asyncio
import signal
import sys

import pytest

from agytui.accounts.pool import load_pool
from agytui.conversations.reader import Reader
from agytui.supervisor.driving import prompts
from tests.driving.test_turns import EDIT, SLOW, gist
from tests.rig.agy import until
from tests.rig.home import PROGRAM
from tests.rig.screen import dashboard
from tests.rig.terminal import Terminal

WALL = {"failure": "quota"}
MUG = {"edit": "cart.py", "old": "1200", "new": "1300"}


async def test_two_accounts_a_command_a_wall_and_a_switch_by_keyboard(agy):
    with Terminal(PROGRAM, agy.workspace) as terminal:

        async def at(shown, keys):
            await terminal.shows(shown)
            terminal.press(keys)

        for name in ("work", "home"):
            await at("? help", "+")
            await at("Personal Google sign-in", "\r")
            await at("A short name", f"{name}\r")
            await at("s sign in now", "s")
            await terminal.until(
                lambda: terminal.raw.count(b"Paste the authorization code") == len(load_pool().listed) - 1
            )
            terminal.press(f"{name}@example.com\n")
            await terminal.shows(f"{name} is signed in", "? help")
        _, work, other = load_pool().listed
        agy.script({"run": "echo checked"}, EDIT, WALL, account=work)
        agy.script(MUG, "Both prices are up.", account=other)
        terminal.press("2")
        await at("▶ 2 work", "A")
        await at("rename", "\x1b")
        await terminal.until(lambda: "rename" not in terminal.text)
        terminal.press("i")
        await at("enter send", "Raise the prices")
        await at("▌ Raise the prices", "\r")
        await at("y allow once", "y")
        await terminal.shows("Out of quota", "is spent on work", "It returns in", "w wait")
        terminal.press("\x1b")
        await terminal.until(lambda: "w wait" not in terminal.text)
        terminal.press("\x1b3")
        await terminal.shows("▶ 3 home", "cache is cold", prompts.CONTINUE)
        terminal.press("\r")
        await terminal.shows("Both prices are up.", "idle")
        await at("esc leave", "\x1b")
        await terminal.shows("q quit")
        assert await terminal.quit() == 0
    [path] = other.gemini_dir.glob("*/conversations/*.db")
    done = ["Raise the prices", "echo checked", "cart.py", prompts.CONTINUE, "cart.py", "Both prices are up."]
    assert gist(Reader(str(path)).read().steps) == done
    assert (agy.workspace / "cart.py").read_text() == "TEA = 480\nMUG = 1300\n"
    assert agy.processes() == []


async def test_default_settings_send_only_what_was_submitted_and_read_no_token(agy):
    opened, listening = [], [True]
    sys.addaudithook(lambda event, details: listening and event == "open" and opened.append(str(details[0])))
    work = agy.add("work")
    agy.script(EDIT, WALL)
    agy.script({"failure": "capacity"}, account=work)
    opened.clear()
    try:
        async with dashboard(workspace=agy.workspace) as screen:
            await screen.press("u")
            await screen.shows("permanent suspension")
            await screen.press("escape", "i", *"Raise tea", "enter")
            await screen.shows("2 switch to work", "m go on with")
            await screen.press("2")
            await screen.shows("▶ 2 work", prompts.CONTINUE, "enter send")
            assert agy.prompts == ["Raise tea"]
            await screen.press("enter")
            await screen.shows("no capacity")
    finally:
        listening.clear()
    assert agy.prompts == ["Raise tea", prompts.CONTINUE]
    arguments = {word for launch in agy.recorded("launch") for word in launch["argv"]}
    assert not [word for word in arguments if word.startswith(("-p", "--p", "usage"))]
    assert opened and not [path for path in opened if "oauth-token" in path or "standin-keyring" in path]


async def test_switching_and_quitting_mid_turn_ask_first(agy):
    agy.add("work")
    agy.script(SLOW)
    async with dashboard(workspace=agy.workspace) as screen:
        await screen.press("i", *"Wait", "enter")
        await screen.shows("y allow once")
        await screen.press("y")
        await until((agy.workspace / "started").exists)
        await screen.press("alt+2")
        await screen.shows("Switch to work?")
        await screen.press("escape", "escape", "q")
        await screen.shows("Quit?", "A turn is running")
        assert screen.app.desk.driver.busy and load_pool().active == "main"
        await screen.press("y")
        await until(lambda: screen.app.return_code == 0)
    assert agy.processes() == []


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM])
async def test_a_closed_terminal_leaves_no_process_and_keeps_the_draft(agy, number):
    agy.script(SLOW)
    with Terminal(PROGRAM, agy.workspace) as terminal:
        await terminal.shows("i prompt")
        terminal.press("iWaix\x7ft\r")  # in one burst
        await terminal.shows("y allow once")
        terminal.press("y")
        await until((agy.workspace / "started").exists)
        terminal.press("Half a thought")
        await terminal.shows("Half a thought")
        terminal.process.send_signal(number)
        await asyncio.to_thread(terminal.process.wait, 30)
    assert (agy.processes(), prompts.load_draft(), prompts.history()) == ([], "Half a thought", ["Wait"])


async def test_the_prompt_box_and_the_pickers(agy):
    async with dashboard(workspace=agy.workspace) as screen:
        await screen.press("m")
        await screen.shows("Gemini 4 Argon", "hide or unhide")
        await screen.press("down", "h")
        await screen.until(lambda: load_pool().hidden_models)
        await screen.shows("hide or unhide")
        await screen.press("escape", "p")
        await screen.shows("Permission mode")
        await screen.press("down", "enter")
        await screen.hides("default mode")
        await screen.press("i", *"See @ca")
        await screen.shows("tab @cart.py")
        await screen.press("tab", "ctrl+j", "q", "1", "enter")
        await screen.until(lambda: agy.prompts == ["See @cart.py \nq1"] and not screen.app.desk.driver.busy)
        await screen.press("up")
        assert screen.app.desk.box.text == "See @cart.py \nq1"


async def test_a_prompt_that_cannot_be_sent_comes_back(home):
    async with dashboard() as screen:
        await screen.press("i", *"Keep me", "enter")
        await screen.shows("AGYTUI_AGY names")
        assert screen.app.desk.box.text == "Keep me"


async def test_plain_agy_opens_on_a_key_and_its_turn_is_watched(agy, home):
    home.run("connect", "--yes")
    agy.script("Said in plain agy.")
    with Terminal(PROGRAM, agy.workspace) as terminal:
        await terminal.shows("a open agy for one")
        terminal.press("a")
        await terminal.until(lambda: b"% left" in terminal.raw)
        terminal.press("Hello\n")
        await terminal.until(lambda: b"Said in plain agy." in terminal.raw)
        terminal.press("/quit\n")
        await terminal.shows("Hello · watching", "Gemini 5h", "main@example.com")
        assert await terminal.quit() == 0


async def test_keys_typed_ahead_go_to_the_screen_that_is_opening(agy, home, recorded):
    home.add(recorded["fix"].path)
    agy.add("second"), agy.add("third")
    with Terminal(PROGRAM, agy.workspace) as terminal:
        await terminal.shows("3 third")
        terminal.press("I3")
        await terminal.shows("Most expensive first")
        terminal.press("\x1b")
        await terminal.shows("3 third")
        terminal.press("/shop")
        await terminal.shows("History", " shop ", "match")
    assert load_pool().active == "main"


async def test_ctrl_q_quits_from_a_dialog():
    async with dashboard() as screen:
        await screen.press("w")
        await screen.shows("enter done")
        await screen.press("ctrl+q")
        await until(lambda: screen.app.return_code == 0)


async def test_ctrl_q_over_a_permission_asks_once_and_allows_nothing(agy):
    agy.script(SLOW)
    async with dashboard(workspace=agy.workspace) as screen:
        await screen.press("i", *"Wait", "enter")
        await screen.shows("y allow once")
        await screen.press("ctrl+q")
        await screen.shows("Quit?")
        await screen.press("ctrl+q", "ctrl+q", "escape")
        await screen.hides("Quit?")
        assert screen.app.desk.driver.busy and "y allow once" in screen.text
        await screen.press("ctrl+q")
        await screen.shows("Quit?")
        await screen.press("y")
        await until(lambda: screen.app.return_code == 0)
    assert agy.processes() == [] and not (agy.workspace / "started").exists()
