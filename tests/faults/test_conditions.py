"""A machine in a bad way. The clock, the keyring and the limit on watches are faked inside the process."""

import errno
import os
import shutil
import subprocess
import threading
import time
from types import SimpleNamespace

import pytest
import watchfiles
from keyring.errors import KeyringLocked

from agytui import web
from agytui.accounts import manage, transfer
from agytui.accounts.pool import load_pool
from agytui.accounts.secrets import has_keyring
from agytui.continuity import parking
from agytui.continuity.checkpoints.saving import listed, take
from agytui.conversations.database import signature
from agytui.conversations.folders import conversation_path
from agytui.conversations.reader import Reader
from agytui.errors import Problem
from agytui.formats import DAY, HOUR, rfc3339
from agytui.paths import data_dir
from tests.continuity.chat import Chat
from tests.faults.size import sized
from tests.faults.touring import STARTING_AGY, back_out, settle, tour
from tests.faults.truth import assert_exact_totals, strays
from tests.history.writing import Writer
from tests.rig.agy import MemoryKeyring
from tests.rig.screen import dashboard

WAYS = ("a file", "full", "read-only", "vanished")
COMMANDS = (
    *("status", "status --line", "report", "show chat", "export chat", "handoff chat", "plan Fix", "doctor"),
    *("checkpoint save", "checkpoint list", "account add new --kind=cloud", "account rename work job"),
    *("account remove work --yes", "account list", "connect --yes", "disconnect --yes", "config"),
)


def mount(*arguments):
    if not shutil.which("mount") or subprocess.run(["mount", *arguments], capture_output=True).returncode:
        pytest.skip("a small file system cannot be mounted here")


@pytest.fixture(params=WAYS)
def spoil(request, home):
    """Gives a function that does this to the data folder, and one that mends it."""
    how, folder = request.param, data_dir()
    folder.mkdir(parents=True)

    def harm():
        if how == "full":
            with pytest.raises(OSError), open(folder / "filler", "wb", buffering=0) as filler:
                while filler.write(bytes(4096)):
                    pass
        elif how == "read-only":
            mount("--bind", "-o", "ro", folder, folder)
        else:
            folder.rename(folder.with_name("gone"))
            if how == "a file":
                folder.touch()

    def mend():
        if how == "read-only":
            subprocess.run(["umount", "--lazy", folder], capture_output=True)
        elif how != "vanished":
            (folder / "filler" if how == "full" else folder).unlink()

    if how == "full":
        mount("-t", "tmpfs", "-o", "size=4m", "none", folder)
    yield harm, mend
    if how in ("full", "read-only"):
        subprocess.run(["umount", "--lazy", folder], capture_output=True)


def at_work(home, workspace):
    chat = Chat(home.root / "chat.db", workspace, time.time() - 600)
    chat.edit(), chat.summary(), chat.loop(3)
    chat.close()
    home.statusline({"quota": {"gemini-5h": {"remaining_fraction": 0.5, "reset_time": rfc3339(time.time() + HOUR)}}})


def test_with_a_spoiled_data_folder_every_command_works_or_names_the_cause(home, agy, spoil, monkeypatch):
    at_work(home, agy.workspace)
    agy.add("work")
    monkeypatch.chdir(agy.workspace)
    home.run("report")
    harm, mend = spoil
    harm()
    for words in COMMANDS:
        result = home.run(*words.split())
        assert result.exit_code in (0, 1), result.output
        assert words == "doctor" or not result.exit_code or result.stderr.splitlines()[-1].startswith("Error: "), words
    assert "Gemini 5h 40% left" in home.statusline({"quota": {"gemini-5h": {"remaining_fraction": 0.4}}})
    mend()
    assert assert_exact_totals(home)["calls"] == 7 and load_pool().current and not strays(home)


@pytest.mark.parametrize("spoil", sized(WAYS[:1], WAYS), indirect=True)
async def test_with_a_spoiled_data_folder_the_dashboard_goes_on_and_keeps_the_prompt(home, agy, spoil):
    at_work(home, agy.workspace)
    agy.script("Finished.")
    harm, mend = spoil
    async with dashboard(workspace=agy.workspace) as screen:
        await screen.until(lambda: screen.app.scene.viewed)
        await back_out(screen)
        harm()
        await tour(screen, without=(*STARTING_AGY, "resume"))
        await screen.press("i", *"Tea", "enter")
        await screen.until(lambda: "Finished." in screen.text or screen.app.desk.box.text == "Tea")
        await back_out(screen)
        mend()
        with Writer(home.root / "later.db", time.time()) as writer:
            writer.turn("Written later")
        await screen.until(lambda: len(screen.app.desk.supervisor._books.recent) >= 2)
        home.statusline({"quota": {"gemini-5h": {"remaining_fraction": 0.37}}})
        await screen.shows("37%")
    assert_exact_totals(home)


async def test_every_screen_at_20_by_5(home, agy):
    at_work(home, agy.workspace)
    take(agy.workspace, "first")
    (agy.workspace / "cart.py").write_text("TEA = 1\n")
    parking.park(parking.Parked(time.time() + DAY, "main", "", str(agy.workspace), "Go", "5h", time.time() + DAY))
    async with dashboard((20, 5), agy.workspace) as screen:
        await screen.until(lambda: screen.app.scene.viewed)
        await back_out(screen)
        opened = await tour(screen, inside=("down", "tab"), without=sized(STARTING_AGY, ()))
        for keys in ("I 2 3 enter", "I 4", "slash tab d", "slash tab f", "slash tab enter", "c enter", "comma enter"):
            for key in keys.split():
                await screen.press(key)
                await settle(screen)
            await back_out(screen)
        await screen.pilot.resize_terminal(120, 40)
        await screen.shows("Accounts", "Context")
    assert opened >= {"Dialog", "Picker", "Question", "Review", "CommandPalette"} and len(opened) >= 10, opened


async def test_a_workspace_that_vanishes_is_named_and_the_prompt_is_kept(agy):
    async with dashboard(workspace=agy.workspace) as screen:
        shutil.rmtree(agy.workspace)
        await screen.press("s")
        await screen.shows("is not a folder")
        await screen.press("i", *"Tea", "enter")
        await screen.until(lambda: any("is not a folder" in notice.text for notice in screen.app.scene.notices))
        assert screen.app.desk.box.text == "Tea"


async def test_with_no_file_watches_left_it_polls(home, monkeypatch):
    def no_watches(paths, debug, force_polling, *rest):
        if not force_polling:
            raise OSError(errno.ENOSPC, "OS file watch limit reached")
        return notify(paths, debug, force_polling, *rest)

    notify = watchfiles.main.RustNotify
    monkeypatch.setattr(watchfiles.main, "RustNotify", no_watches)
    async with dashboard() as screen:
        writer = Writer(home.root / "a.db", time.time())
        for prompt in ("First words", "Second words"):
            writer.turn(prompt)
            await screen.shows(prompt)
        writer.close()


async def test_writes_that_raise_no_event_are_found_as_on_macos(home, monkeypatch):
    def creations_only(*folders, watch_filter, **options):
        return watch(*folders, watch_filter=lambda change, _: change != watchfiles.Change.modified, **options)

    watch = watchfiles.awatch
    monkeypatch.setattr(watchfiles, "awatch", creations_only)
    monkeypatch.setattr("agytui.system.files.REPORTS_EVERY_WRITE", False)
    writer = Writer(home.root / "a.db", time.time())
    async with dashboard() as screen:
        for prompt in ("First words", "Second words"):
            writer.turn(prompt)
            await screen.shows(prompt)
            await screen.until(lambda: time.time() - signature(str(home.root / "a.db")).modified > 2)  # left alone
    writer.close()


def test_an_old_git_gets_no_checkpoint_and_an_old_sqlite_is_named(home, agy, monkeypatch):
    (git := agy.program.with_name("git")).write_text("#!/bin/sh\necho git version 2.31.0")
    git.chmod(0o755)
    monkeypatch.setenv("PATH", f"{git.parent}{os.pathsep}{os.environ['PATH']}")
    for command in (("checkpoint", "save", "-C", str(agy.workspace)), ("doctor",)):
        assert "Checkpoints need git 2.33 or later" in home.run(*command).output
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    assert "agytui needs 3.35" in home.run("report").stderr


def test_a_chain_of_keyrings_that_write_plain_files_counts_as_none(keyring, monkeypatch):
    assert has_keyring()
    monkeypatch.setattr(MemoryKeyring, "backends", [SimpleNamespace(priority=0.5)], raising=False)
    assert not has_keyring()


@pytest.mark.parametrize(
    ("variable", "value"), [("SSL_CERT_FILE", "/no/such.pem"), ("HTTPS_PROXY", "gopher://me:PLANTED@localhost")]
)
def test_a_variable_that_breaks_the_http_client_is_named(monkeypatch, variable, value):
    monkeypatch.delenv(variable.lower(), raising=False)
    monkeypatch.setenv(variable, value)
    with pytest.raises(Problem, match=variable) as raised:
        web.client()
    assert "PLANTED" not in str(raised.value)


@pytest.mark.parametrize("state", ["locked", "missing", "waiting for its password"])
async def test_without_the_keyring_watching_goes_on_and_a_turn_says_why_not(home, agy, keyring, monkeypatch, state):
    def refuse(*_):
        unlocked.wait(60 if state.startswith("waiting") else 0)
        raise KeyringLocked("Failed to unlock the collection!")

    unlocked = threading.Event()
    manage.use(manage.add("paid", "api-key", "PLANTED-key"))
    monkeypatch.setattr(MemoryKeyring, "get_password", refuse)
    if state == "missing":
        monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    with Writer(home.root / "a.db") as writer:
        writer.turn("First words")
    try:
        async with dashboard(workspace=agy.workspace) as screen:
            await screen.shows("First words")
            unlocked.set()
            await screen.press("i", *"Tea", "enter")
            await screen.until(lambda: any("Cannot use the keyring" in each.text for each in screen.app.scene.notices))
            assert (screen.app.desk.box.text, agy.prompts) == ("Tea", [])
    finally:
        unlocked.set()


@pytest.fixture
def jump(monkeypatch):
    """Moves this process's wall clock. Its timers stand still meanwhile, as they do while a machine sleeps."""
    real = time.time
    return lambda seconds: monkeypatch.setattr(time, "time", lambda: real() + seconds)


@pytest.mark.parametrize("seconds", [9 * HOUR, 400 * DAY, -3 * HOUR])
async def test_after_a_sleep_or_a_jump_an_old_reading_is_not_shown_as_fresh(home, agy, jump, seconds):
    at_work(home, agy.workspace)
    async with dashboard() as screen:
        await screen.shows("50%")
        await back_out(screen)
        jump(seconds)
        await screen.shows("stale", *["reset since the reading"] * (seconds > 0))
        with Writer(home.root / "later.db", time.time()) as writer:
            writer.turn("Written later")
        await screen.until(lambda: len(screen.app.desk.supervisor._books.recent) == 2)
    assert_exact_totals(home)


async def test_a_parked_task_comes_due_after_a_sleep_even_if_the_disk_failed_meanwhile(home, jump, monkeypatch):
    monkeypatch.setattr("agytui.supervisor.parked_watch._LOOK_SECONDS", 0.05)
    parking.park(parking.Parked(time.time(), "main", "", str(home.path), "Go", "Gemini 5h", time.time() + 4 * HOUR))
    lock = data_dir() / "parked.lock"
    lock.unlink(), lock.mkdir()
    async with dashboard() as screen:
        await screen.shows("W parked")
        jump(9 * HOUR)
        await screen.shows("Cannot save the parked")
        lock.rmdir()
        await screen.shows("Gemini 5h is back")


def test_turns_made_after_the_clock_went_back_come_along_in_a_switch(home, agy):
    source, target = home.root / "chat.db", conversation_path(agy.add("work").gemini_dir, "chat")
    writer = Writer(source)
    writer.turn("Before")
    home.add(source, root=target.parent)
    writer.now -= HOUR
    writer.turn("After")
    assert transfer.bring([writer.close(), target], target)
    assert len(Reader(str(target)).read().turns) == 2


def test_a_clock_that_is_a_year_ahead_for_a_while_takes_no_checkpoint(home, agy, jump):
    other = home.path / "other"
    shutil.copytree(agy.workspace, other)
    kept = [take(folder, "") for folder in (other, *[agy.workspace] * 4)]
    jump(365 * DAY)
    kept += [take(agy.workspace, "") for _ in range(2)]
    assert [*listed(other), *reversed(listed(agy.workspace))] == kept
