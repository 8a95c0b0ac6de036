"""Markers planted as an API key, a proxy password, agy's token and a `.env` value, which the agent then prints."""

import json
import sys
from pathlib import Path

import pytest

from agytui.accounts import manage
from agytui.accounts.pool import load_pool
from agytui.agy.hook_call import Invocation
from agytui.continuity.checkpoints.exclusions import holds_secret
from agytui.continuity.checkpoints.saving import listed
from agytui.continuity.hook import respond
from agytui.paths import config_path, data_dir, private_dir
from agytui.text import hide
from tests.checkpoints.trees import git
from tests.continuity.chat import Chat
from tests.faults.touring import back_out, tour
from tests.rig.agy import until
from tests.rig.outside import configure, receiving
from tests.rig.screen import dashboard
from tests.rig.terminal import Terminal

KEY, PASSWORD, VALUE = "PLANTEDkey0001", "PLANTED/proxy@2", "PLANTEDenv0004"
TOKEN = {"access_token": f"ya29.{'PLANTEDtoken3' * 8}", "refresh_token": f"1//0{'PLANTEDtoken3' * 8}"}
COMMANDS = ("doctor", "doctor --json", "report --audit", "report --audit --json", "status", "account list", "config")
# Loaded by every Python process of ours, workers and hooks too. The stand-in talks to its model, so it is left out.
WITNESS = """import os, sys
def note(event, arguments):
    network = event.startswith("socket.") and event[7:] in ("connect", "getaddrinfo", "gethostbyname", "sendto", "bind")
    if event == "subprocess.Popen" or network:
        with open(os.environ["WITNESSED"], "a") as file:
            print(event, arguments[1] if event == "subprocess.Popen" else arguments, file=file)
if "agytui.demo.standin" not in sys.orig_argv:
    sys.addaudithook(note)
"""


@pytest.fixture
def witnessed(tmp_path, monkeypatch):
    """Gives the argument lists and the uses of the network so far."""
    (tmp_path / "witness").mkdir()
    (tmp_path / "witness" / "sitecustomize.py").write_text(WITNESS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "witness"))
    monkeypatch.setenv("WITNESSED", str(tmp_path / "witnessed"))
    return lambda: (tmp_path / "witnessed").read_text().splitlines()


def our_files():
    """With what the checkpoints hold, unpacked. An account's `.gemini` is agy's."""
    paths = (path for folder in (data_dir(), config_path().parent) for path in folder.rglob("*"))
    files = {path: path.read_bytes() for path in paths if path.is_file() and ".gemini" not in path.parts}
    stores = data_dir().glob("checkpoints/*.git")
    return files | {store: git(store, "cat-file", "--batch", "--batch-all-objects") for store in stores}


async def test_planted_secrets_reach_nothing_that_we_write_print_or_send(home, agy, witnessed, monkeypatch):
    monkeypatch.setenv("KEY", KEY)
    monkeypatch.setenv("PROXY_PASSWORD", PASSWORD)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(agy.workspace)
    home.write_settings({"toolPermission": "always-proceed"})
    (token := home.settings.with_name("antigravity-oauth-token")).write_text(json.dumps(TOKEN))
    (agy.workspace / ".env").write_text(f"DB_PASSWORD={VALUE}\n")
    with receiving() as receiver:
        paid = manage.add("paid", "api-key", key_variable="KEY")
        manage.use(manage.set_proxy(paid, receiver.url.replace("//", "//me@"), variable="PROXY_PASSWORD"))
        configure(f'[notifications]\nwebhook = "{receiver.url}"\nwebhook_text = true')
        assert home.run("connect", "--yes").exit_code == 0
        leak = {
            "run": f"echo $GEMINI_API_KEY $HTTPS_PROXY; cat '{token}' .env; env > env.txt; cp '{token}' copy.txt; false"
        }
        said = f"Found {KEY}, {PASSWORD}, {TOKEN['access_token']} and DB_PASSWORD={VALUE}"
        agy.script(leak, {"read": ".env"}, said, account=paid)
        with Terminal(sys.executable, "-m", "agytui") as terminal:
            await terminal.shows("2 paid")
            terminal.press("i")
            await terminal.shows("enter send")
            terminal.press(f"Try {KEY} {TOKEN['refresh_token']} DB_PASSWORD={VALUE}\r")
            await terminal.shows("Found [hidden], [hidden]", "idle")
            await until(lambda: "turn_finished" in receiver.events)
            while_running = our_files()
            assert await terminal.quit("\x11") == 0
        async with dashboard(workspace=agy.workspace) as screen:
            await screen.press("slash")
            await screen.shows("Search everything")
            await screen.press(*"Found")
            await screen.shows("match 1 of")
            await back_out(screen)
            await tour(screen)
    [path] = load_pool().current.gemini_dir.glob("*/conversations/*.db")
    assert all(marker.encode() in path.read_bytes() for marker in (KEY, "PLANTED%2Fproxy", *TOKEN.values(), VALUE))

    commands = (*COMMANDS, "checkpoint list", f"export {path.stem}", f"handoff {path.stem}")
    outside = {words: (done := home.run_apart(*words.split())).stdout + done.stderr for words in commands}
    outside |= {"webhook": str(receiver.taken), "arguments": str(witnessed())}
    assert "[hidden]" in outside[commands[-1]] and "--gemini_dir" in outside["arguments"]
    assert [name for name, text in outside.items() if "PLANTED" in text] == []
    for files in (while_running, our_files()):
        assert [path.name for path, raw in files.items() if b"PLANTED" in raw.replace(VALUE.encode(), b"")] == []
        # What the person typed or saw is kept for the prompt's history, the list of titles and the search.
        holders = {path.name.partition(".")[0] for path, raw in files.items() if VALUE.encode() in raw}
        assert holders <= {"prompts", "draft", "ledger", "texts"}


def test_a_key_is_known_again_when_it_is_replaced_or_the_keyring_is_gone(home, agy, keyring, monkeypatch):
    old, new, for_maps = (f"AIza{word:x<35}" for word in ("PLANTEDold", "PLANTEDnew", "public"))
    manage.set_key(manage.add("paid", "api-key", old), new)
    for number, key in enumerate((old, new, for_maps)):
        (agy.workspace / f"{number}.txt").write_text(f"key={key}\n")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    saved = json.loads(home.run_apart("checkpoint", "save", "-C", str(agy.workspace), "--json").stdout)
    assert sorted(entry["path"] for entry in saved["skipped"]) == ["0.txt", "1.txt"]
    assert not any(b"PLANTED" in raw for raw in our_files().values())


@pytest.mark.parametrize("command", ["export", "handoff"])
def test_env_values_are_masked_wherever_and_however_the_file_is_saved(home, agy, command):
    (agy.workspace / "api").mkdir()
    (agy.workspace / "api" / ".env").write_text("DEEP=PLANTEDdeep1\nPASSWORD=plantedhorse\nPG_PASSWORD=postgres\n")
    (agy.workspace / ".env.win").write_text("WIDE=PLANTEDwide2\r\nUSER=cashier\r\nPASS=cashier\r\n", "utf-16")
    (home.path / "other.env").write_text("FAR=PLANTEDfar33")
    chat = Chat(home.root / "chat.db", agy.workspace)
    chat.run("cat ~/other.env", "", 0)
    chat.ask("PLANTEDdeep1, plantedhorse, PLANTEDwide2 and PLANTEDfar33, for the cashier on postgres")
    chat.close()
    assert "[hidden], [hidden], [hidden] and [hidden], for the cashier on postgres" in home.run(command, "chat").stdout


async def test_an_env_value_in_a_title_or_a_command_reaches_no_webhook(home, agy, receiver, quick_and_alone):
    (agy.workspace / ".env").write_text(f"DB={VALUE}\n")
    configure(f'[notifications]\nwebhook = "{receiver.url}"\nwebhook_text = true')
    async with dashboard() as screen:
        await screen.shows("Nothing to watch yet")
        chat = Chat(home.root / "chat.db", agy.workspace)
        for _ in range(3):
            chat.edit()
            chat.run(f"pytest --db {VALUE} {'x' * 40} {VALUE}")  # the second is cut short
        await screen.until(lambda: "breaker_tripped" in receiver.events)
        chat.close()
    assert "pytest --db [hidden]" in str(receiver.posts) and "PLANTED" not in str(receiver.posts)


def test_base64_that_starts_like_a_token_is_no_secret():
    chance = b"1//0" + b"Ab9" * 24
    assert not any(map(holds_secret, (b'"png": "x' + chance * 3, b"AAAA\n" + chance + b"\nAAAA")))
    assert all(holds_secret(f"token={token}\n".encode()) for token in TOKEN.values())


def test_the_hook_hides_agys_own_key_even_when_the_accounts_cannot_be_read(home, agy, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    (private_dir("accounts") / "accounts.toml").write_text("[")
    (agy.workspace / "settings.py").write_text(f"KEY = {KEY!r}")
    respond(Invocation("chat", True, 0, (agy.workspace,), None), print)
    assert [(checkpoint.files, checkpoint.skipped) for checkpoint in listed(agy.workspace)] == [(1, 1)]


def test_the_hook_keeps_a_key_from_the_keyring_out_of_its_checkpoint(home, agy, keyring, monkeypatch):
    manage.add("paid", "api-key", KEY)
    monkeypatch.setattr("agytui.text._secrets", ())  # as in the hook's own process
    (agy.workspace / "settings.py").write_text(f"KEY = {KEY!r}")
    respond(Invocation("chat", True, 0, (agy.workspace,), home.gemini), print)
    [checkpoint] = listed(agy.workspace)
    assert (checkpoint.files, checkpoint.skipped) == (1, 1) and not any(
        b"PLANTED" in raw for raw in our_files().values()
    )


async def test_a_crash_report_masks_a_secret_in_the_error(capsys):
    def crash():
        raise ValueError(f"{KEY} {TOKEN['access_token']} DB_PASSWORD={VALUE}")

    hide(KEY)
    with pytest.raises(ValueError, match="DB_PASSWORD"):
        async with dashboard() as screen:
            screen.app.call_later(crash)
            await screen.until(lambda: screen.app.return_code)
    report = capsys.readouterr().err
    assert "ValueError" in report and Path(__file__).name in report and "PLANTED" not in report


async def test_with_default_settings_no_process_of_ours_uses_the_network(home, agy, witnessed):
    agy.script("Finished.")
    home.run_apart("connect", "--yes")
    with Terminal(sys.executable, "-m", "agytui", agy.workspace) as terminal:
        await terminal.shows("1 main")
        terminal.press("i")
        await terminal.shows("enter send")
        terminal.press("Tea\r")
        await terminal.shows("Finished.", "idle")
        terminal.press("\x1b")
        await terminal.shows("q quit")
        terminal.press("/")
        await terminal.shows("Search everything")
        terminal.press("Finished")
        await terminal.shows("match 1 of")
        assert await terminal.quit("\x11") == 0
    home.statusline({})
    assert {line.split()[0] for line in witnessed()} == {"subprocess.Popen"}
