"""`agytui account`: the pool, isolation and secrets."""

import json
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from agytui.accounts import manage
from agytui.accounts.launching import launch_for
from agytui.accounts.pool import Account, change_account, load_pool
from agytui.accounts.proxy import check_proxy
from agytui.accounts.readings import Reading, load_reading
from agytui.accounts.refresh import refresh_quota
from agytui.accounts.scheduler import propose_account, propose_model
from agytui.accounts.standing import Facts
from agytui.agy.quota import Bucket
from agytui.conversations.model import Tool
from agytui.errors import Problem
from agytui.paths import data_dir
from agytui.supervisor.events import Streamed
from agytui.supervisor.quota_refresher import LONGEST_PAUSE, pause
from agytui.text import clean
from tests.rig.agy import driving, stored

KEY = "key-marker-5f1c9"


def test_a_sign_in_stays_apart_from_the_main_login(agy, home):
    (home.gemini / "config" / "rules").mkdir(parents=True)
    (home.gemini / "config" / "rules" / "mine.md").write_text("Be brief.")
    home.write_settings({"permissions": {"deny": ["command(rm)"]}, "useG1Credits": True})
    login = (home.path / ".standin-keyring").read_bytes()
    home.run("account", "add", "work")
    done = home.run_apart("account", "login", "work", input="w@example.com\n")
    assert "work is signed in · w@example.com · Google AI Pro" in done.stdout
    assert (home.path / ".standin-keyring").read_bytes() == login
    folder = load_pool().find("work").gemini_dir
    for launch in agy.recorded("launch"):
        if "--version" not in launch["argv"]:
            assert f"--gemini_dir={folder}" in launch["argv"] and launch["HOME"] == str(home.path)
            assert launch["env"]["AGY_CLI_FORCE_FILE_TOKEN_STORAGE"] == "true"
    assert (folder / "config" / "rules" / "mine.md").read_text() == "Be brief."
    assert json.loads((folder / "antigravity-cli" / "settings.json").read_text()) == {
        "permissions": {"deny": ["command(rm)"]}
    }


def test_an_agy_that_cannot_keep_accounts_apart_is_refused(agy, home, monkeypatch):
    monkeypatch.setenv("STANDIN_VERSION", "1.5.15")
    home.run("account", "add", "work")
    for command in ("login", "exec"):
        assert "cannot keep accounts apart" in home.run_apart("account", command, "work").stderr
    assert all("--version" in launch["argv"] for launch in agy.recorded("launch"))


def test_readings_of_plain_agy_go_to_the_right_account_later_ones_too(agy, home):
    home.run("connect", "--yes")
    work = agy.add("work")
    agy.script(account=work, buckets={"gemini-weekly": {"remaining": 0.25}})
    assert home.run_apart("account", "exec", "work", input="/quit\n").returncode == 0
    main, added = home.json("status")["accounts"]
    assert (main["buckets"], added["email"], added["buckets"][0]["remaining"]) == ([], "work@example.com", 0.25)


def test_rename_disable_and_remove_which_keeps_conversations(home, recorded):
    home.run("account", "add", "work")
    assert "already an account" in home.run("account", "add", "WORK").output
    home.add(recorded["fix"].path, root=load_pool().find("2").gemini_dir / "antigravity-cli" / "conversations")
    home.run("account", "rename", "work", "工作")
    home.run("account", "disable", "工作")
    assert "is disabled" in home.run("account", "use", "2").output
    home.run("account", "remove", "工作", "--yes")
    assert [account["name"] for account in home.json("account", "list")["accounts"]] == ["main"]
    assert home.json("report")["totals"]["calls"] == recorded["fix"].replies
    assert "not removed" in home.run("account", "remove", "main", "--yes").output


def test_the_risk_is_shown_once_and_a_no_turns_nothing_on(home):
    assert "permanent suspension" in home.run("account", "set", "main", "--automation", input="n\n").output
    assert not load_pool().current.automation
    home.run("account", "set", "main", "--automation", input="y\n")
    assert home.run("account", "set", "main", "--rotation").output == ""
    assert load_pool().current.automation and load_pool().current.rotation


async def test_a_key_is_in_the_keyring_and_nowhere_else(agy, home, keyring):
    home.run("account", "add", "key", "--kind", "api-key", input=f"{KEY}\r\n")
    account = load_pool().find("key")
    manage.use(account)
    (agy.workspace / "leak").write_text(KEY)
    agy.script({"run": "cat leak"}, f"It is {KEY}.", account=account)
    async with driving(agy) as (driver, person):
        await driver.submit("Print it")
        assert [step.output.strip() for step in stored(driver).steps if isinstance(step, Tool)] == ["[hidden]"]
    assert KEY not in repr([event for event in person.events if isinstance(event, Streamed)])
    launch = agy.recorded("launch")[-1]
    assert launch["env"]["GEMINI_API_KEY"] == KEY and KEY not in repr(launch["argv"])
    ours = (path for path in data_dir().rglob("*") if path.is_file() and ".gemini" not in path.parts)
    assert not [path for path in ours if KEY.encode() in path.read_bytes()]
    assert list(keyring.values()) == [KEY]
    manage.remove(account)
    assert not keyring


def test_without_a_keyring_a_variable_is_asked_for(home):
    assert "environment variable" in home.run("account", "add", "key", "--kind", "api-key", input=KEY).output
    assert KEY not in home.run("account", "add", "key", "--kind", "api-key", "--env", KEY).output
    assert len(load_pool().listed) == 1


async def test_a_personal_launch_has_no_key_or_cloud_variable(agy, monkeypatch):
    names = "GEMINI_API_KEY", "AGY_ADC_AUTH", "GOOGLE_APPLICATION_CREDENTIALS", "MY_KEY"
    for name in (*names, "HTTPS_PROXY"):
        monkeypatch.setenv(name, KEY)
    manage.add("key", "api-key", key_variable="MY_KEY")
    env = (await launch_for(agy.main)).env
    assert not set(names) & set(env) and env["HTTPS_PROXY"] == KEY


async def test_a_proxy_is_checked_and_given_to_agy(agy, keyring):
    seen = []

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.headers["Proxy-Authorization"])
            self.send_response(204 if len(seen) == 1 else 407)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Proxy) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        address = f"127.0.0.1:{server.server_port}"
        account = manage.set_proxy(agy.main, f"me@{address}", "p@ss word")
        await check_proxy(account, f"http://{address}/check")
        with pytest.raises(Problem, match="407") as failure:
            await check_proxy(account, f"http://{address}/check")
        server.shutdown()
    assert seen[0] == "Basic bWU6cEBzcyB3b3Jk" and "ss" not in str(failure.value).replace("message", "")
    assert (await launch_for(account)).env["HTTPS_PROXY"] == f"http://me:p%40ss%20word@{address}"
    assert 'word"' not in (data_dir() / "accounts" / "accounts.toml").read_text()


@pytest.mark.parametrize(("version", "asked"), [("1.5.23", "usage"), ("1.5.18", "/usage")])
async def test_quota_is_asked_for_only_when_that_is_on(agy, monkeypatch, version, asked):
    monkeypatch.setenv("STANDIN_VERSION", version)
    with pytest.raises(Problem, match="is off"):
        await refresh_quota(agy.main)
    assert agy.recorded("launch") == []
    await refresh_quota(change_account("main", quota_refresh=True))
    assert len(load_reading("main").buckets) == 5 and asked in agy.recorded("launch")[-1]["argv"]
    assert agy.prompts == []


@pytest.mark.parametrize(
    ("version", "settings", "failure"),
    [("1.1.10", {}, None), ("1.5.18", {"disableSlashCommands": True}, None), ("1.5.18", {}, "signed_out")],
)
async def test_asking_for_quota_never_becomes_a_prompt_or_a_sign_in(agy, home, monkeypatch, version, settings, failure):
    monkeypatch.setenv("STANDIN_VERSION", version)
    home.write_settings(settings)
    agy.script(failure=failure)
    with pytest.raises(Problem):
        await refresh_quota(change_account("main", quota_refresh=True))
    assert not [launch for launch in agy.recorded("launch") if "-p" in launch["argv"]]


def test_the_timer_backs_off():
    assert [pause(failures, after_turn=False) // 60 for failures in range(4)] == [15, 30, 60, 120]
    assert (pause(0, after_turn=True), pause(99, after_turn=True)) == (60, LONGEST_PAUSE)


def test_the_scheduler_stays_then_honours_a_pin_then_takes_what_expires_first():
    now = time.time()

    def facts(name, gemini, days):
        buckets = (Bucket("gemini-weekly", gemini, now + days * 86400), Bucket("3p-weekly", 0, now + 3600))
        return Facts(Account(name, name), Reading(now, buckets=buckets))

    known = [facts("spent", 0, 1), facts("late", 0.9, 6), facts("soon", 0.1, 2), Facts(Account("unknown", "unknown"))]

    def proposed(active, pinned="", model="gemini-4-carbon"):
        return getattr(propose_account(known, active, pinned, model, now), "name", None)

    assert [proposed("late"), proposed("spent"), proposed("spent", "late")] == ["late", "soon", "late"]
    assert [proposed("spent", "spent"), proposed("late", model="claude-opus-5-5")] == [None, "unknown"]
    assert propose_model(known[1], ["claude-opus-5-5", "gemini-4-argon"], now) == "gemini-4-argon"


async def test_the_main_account_can_be_declared_to_use_cloud_credentials(agy, home, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    assert "modelProvider" in home.run("account", "key", "main", "--env", "MY_KEY").output
    change_account("main", automation=True)
    home.run("account", "main-is", "cloud")
    assert (await launch_for(agy.main)).env["AGY_ADC_AUTH"] == "true" and not agy.main.automation


def test_a_google_key_is_masked_even_when_it_is_no_longer_ours():
    assert clean(f"key=AIza{'x-_9' * 9}"[:-1] + "&b") == "key=[hidden]&b"
