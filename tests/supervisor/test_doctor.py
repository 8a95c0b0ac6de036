"""`agytui doctor`"""

import json
import sysconfig

import pytest

from agytui.accounts import manage
from agytui.accounts.pool import MAIN, change_account
from agytui.paths import data_dir
from agytui.supervisor.doctor.finding import safe_to_paste
from tests.rig.outside import configure
from tests.rig.rows import sql

pytestmark = pytest.mark.usefixtures("quick_and_alone")


def problems(home, *words):
    result = home.run("doctor", "--json", *words)
    report = json.loads(result.stdout)
    found = [it for it in report["checks"] if it["status"] in ("warn", "fail")]
    assert all(it["fix"] for it in found)
    assert (result.exit_code == 0) == report["ok"] == all(it["status"] == "warn" for it in found)
    return "\n".join(f"{it['status']} {it['check']}: {it['text']} → {it['fix']}" for it in found)


def test_a_sound_set_up_passes_and_agy_is_only_asked_its_version(home, agy, recorded):
    home.add(recorded["fix"].path)
    assert "warn status line" in (found := problems(home)) and "warn hook" in found
    home.run("connect", "--yes")
    assert problems(home) == ""
    output = home.run("doctor").stdout
    for said in (
        "1.5.23",
        "keep accounts apart",
        "1 of the newest 1 understood",
        "git version",
        "file watches",
        "keyring",
    ):
        assert said in output
    assert [row["argv"][-1] for row in agy.recorded("launch")] == ["--version"]


def test_each_problem_comes_with_its_fix(home, agy, recorded, monkeypatch):
    monkeypatch.setenv("STANDIN_VERSION", "1.4.2")
    monkeypatch.setenv("HTTPS_PROXY", "socks5://127.0.0.1:1")
    monkeypatch.setenv("AGYTUI_DISPLAY_THEMES", "light")
    sql(home.add(recorded["fix"].path), "PRAGMA user_version = 9")
    (home.root / "empty.db").touch()
    home.write_settings({"useG1Credits": True})
    home.run("connect", "--yes")
    for path in (home.settings, home.gemini / "config" / "hooks.json"):
        path.write_text(path.read_text().replace(sysconfig.get_path("scripts"), "/gone"))
    change_account(manage.add("paid", "cloud").id, kind="api-key", key_variable="UNSET_KEY")
    change_account(MAIN, trouble="signed_out")
    configure('keys.quit = "x"')

    def no_watches(*_, **__):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr("watchfiles.watch", no_watches)
    monkeypatch.setenv("PATH", str(agy.program.parent))
    found = problems(home)
    for said in (
        "warn agy: It cannot take prompts from the dashboard before 1.5.0. → Run `agy update`.",
        "fail folders: 1 file: unknown format",
        "warn folders: 1 file: empty file",
        "warn status line: account 1: it calls another copy",
        "warn hook: It calls another copy",
        "warn credits: account 1",
        "fail keyring: account 2: its API key cannot be read",
        "agytui account login 1",
        "warn proxy: HTTPS_PROXY",
        "warn git:",
        "warn file watches: None is left",
        "keys.quit: x is taken",
        "Did you mean AGYTUI_DISPLAY_THEME?",
    ):
        assert said in found


def test_broken_files_and_a_missing_agy_fail_their_checks_alone(home):
    home.write_settings(b"{oops")
    found = problems(home)
    assert "fail agy: AGYTUI_AGY names" in found and "settings.json is not valid JSON" in found
    (data_dir() / "accounts").mkdir(exist_ok=True)
    (data_dir() / "accounts" / "accounts.toml").write_text("[oops")
    sql(data_dir() / "ledger.db", "PRAGMA user_version = 99")
    assert "fail accounts" in (found := problems(home)) and "newer agytui" in found


def test_online_tries_sign_ins_and_proxies_and_nothing_planted_is_printed(home, agy, receiver, monkeypatch):
    receiver.status = 407
    work = agy.add("PLANTED")
    proxy = receiver.url.replace("//", "//PLANTED@")
    change_account(work.id, proxy=proxy, proxy_password=True, proxy_variable="PROXY_PASSWORD")
    for name in ("KEY", "PROXY_PASSWORD", "GEMINI_API_KEY"):
        monkeypatch.setenv(name, f"PLANTED-{name}")
    manage.add("paid", "api-key", key_variable="KEY")
    monkeypatch.setenv("HTTPS_PROXY", receiver.url.replace("//", "//me:PLANTED@"))
    home.write_settings({"env": "PLANTED"})
    (home.settings.parent / "antigravity-oauth-token").write_text("PLANTED")
    (agy.workspace / ".env").write_text("TOKEN=PLANTED")
    monkeypatch.chdir(agy.workspace)
    home.statusline({"email": "PLANTED@example.com", "quota": {"gemini-5h": {"remaining_fraction": 1}}})
    configure(f'api_key = "PLANTED"\nnotifications.webhook = "{receiver.url}/PLANTED"\ndisplay.theme = "PLANTED"')
    output = home.run("doctor").output
    assert not receiver.refused
    output += home.run("doctor", "--online").output
    assert "account 1: signed in" in output and "account 2: its proxy does not work" in output and receiver.refused
    configure("[notifications]\nwebhook = https://example.com/PLANTED")
    output += home.run("doctor", "--json").output
    assert "planted" not in output.lower() and "example.com" not in output and str(home.path) not in output


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("/srv/zora/.gemini and /srv/zorabel", "~/.gemini and /srv/zorabel"),
        ("/mnt/zora/bin, /tmp/cache-of-Zora/x", "/mnt/[user]/bin, /tmp/cache-of-[user]/x"),
        (r"/home/other/agy C:\Users\Two Words\agy", r"/home/[user]/agy C:\Users\[user]\agy"),
        ("a.b+c@example.com http://me:word@host:1", "[e-mail] http://host:1"),
    ],
)
def test_safe_to_paste(monkeypatch, text, safe):
    monkeypatch.setenv("HOME", "/srv/zora")
    assert safe_to_paste(text) == safe
