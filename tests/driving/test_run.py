"""`agytui run`"""

import json

import pytest

from agytui.accounts.pool import change_account


def test_it_needs_automation(agy, home):
    done = home.run_apart("run", "Go")
    assert (done.returncode, agy.recorded("launch")) == (1, []) and "--automation" in done.stderr


def test_a_turn_and_its_continuation(agy, home):
    change_account("main", automation=True)
    agy.script("First.", "Second.")
    first = json.loads(home.run_apart("run", "-", "--json", "--dir", agy.workspace, input="\ufeff秘密 prompt").stdout)
    assert (first["outcome"], first["response"], first["account"]) == ("done", "First.", "main")
    agy.script("Second.", failure="stale_error")
    second = home.run_apart("run", "On", "--conversation", first["conversation"][:8])
    assert (second.returncode, second.stdout) == (0, "Second.\n")
    assert agy.prompts == ["秘密 prompt", "On"]
    arguments = " ".join(word for launch in agy.recorded("launch") for word in launch["argv"])
    assert "秘密" not in arguments and "=auto" not in arguments


@pytest.mark.parametrize(
    ("line", "code"),
    [({"failure": "quota"}, 3), ({"failure": "suspension"}, 5), ({"run": "ls"}, 6), ({"failure": "empty"}, 7)],
)
def test_exit_codes(agy, home, line, code):
    change_account("main", automation=True)
    agy.script(line, models=["gemini-4-hydrogen"])
    assert home.run_apart("run", "Go", "--dir", agy.workspace).returncode == code
    assert agy.processes() == []


def test_an_api_key_stops_at_its_spending_cap(agy, home, monkeypatch):
    monkeypatch.setenv("MY_KEY", "key-marker-123")
    home.run("account", "add", "key", "--kind", "api-key", "--env", "MY_KEY")
    assert "needs a spending cap" in home.run("account", "set", "key", "--automation").output
    home.run("account", "set", "key", "--automation", "--cap", "1K")
    home.run_apart("run", "Go", "--account", "key", "--dir", agy.workspace)
    assert "spending cap of 1K" in home.run_apart("run", "Again", "--account", "key").stderr
    assert agy.prompts == ["Go"]
