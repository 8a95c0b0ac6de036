import json
import os
import shlex
import subprocess
import sys
import sysconfig

import pytest

from agytui.accounts import manage
from agytui.accounts.folder import share_customisations
from agytui.agy.connect import plan_connect
from agytui.agy.hook_file import has_hook, hooks_path
from agytui.errors import Problem
from tests.rig.home import PROGRAM

PAYLOAD = {"email": "a@example.com", "quota": {"gemini-5h": {"remaining_fraction": 0.5}}, "cwd": "it's $HOME\\n"}
THEIRS = f""""{sys.executable}" -c 'import json, sys; print("in", json.load(sys.stdin)["cwd"])' # mine"""


def call_as_agy(home):
    command = json.loads(home.settings.read_bytes())["statusLine"]["command"]
    done = subprocess.run(["sh", "-c", command], input=json.dumps(PAYLOAD), capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize(
    "before",
    [
        {},
        {"model": "模型", "permissions": {"allow": ["command(git)"]}},
        {"statusLine": {"type": "command", "command": THEIRS, "padding": 2}},
        {"statusLine": {"type": "command", "command": "plain", "stack_with_default": True}},
        {"statusLine": {"type": "command", "command": "echo 'a'\necho \"b\"; yours=1", "enabled": False}},
        {"statusLine": {"enabled": False}},
    ],
)
def test_disconnect_undoes_connect(home, before):
    home.write_settings(before)
    assert home.run("connect", input="y\ny\n").exit_code == 0
    assert "Already connected" in home.run("connect").output
    line = call_as_agy(home)[1]
    assert line.endswith("Gemini 5h 50% left\n") and "a\n" not in line
    assert home.run("disconnect", "--yes").exit_code == 0
    assert json.loads(home.settings.read_bytes()) == before


@pytest.mark.parametrize("answer", ["n\nn\n", "\n\n", ""])
def test_it_shows_the_change_and_waits_for_a_yes(home, answer):
    home.write_settings({"sandboxProxy": "private"})
    result = home.run("connect", input=answer)
    assert '+  "statusLine": {' in result.output and "private" not in result.output
    assert (result.exit_code, json.loads(home.settings.read_bytes())) == (1, {"sandboxProxy": "private"})


@pytest.mark.parametrize("theirs", [THEIRS, None])
def test_their_line_works_with_and_without_agytui(home, tmp_path, monkeypatch, theirs):
    program = tmp_path / "it's an env 环境" / "agytui"
    program.parent.mkdir()
    program.symlink_to(PROGRAM)
    monkeypatch.setattr(sysconfig, "get_path", lambda *_: str(program.parent))
    home.write_settings({"statusLine": {"type": "command", "command": theirs}} if theirs else {})
    home.run("connect", "--yes")
    line = "in it's $HOME\\n\n" if theirs else ""
    assert call_as_agy(home) == (0, line + "Gemini 5h 50% left\n", "")
    assert home.json("status")["accounts"][0]["email"] == "a@example.com"
    program.unlink()
    assert call_as_agy(home) == (0, line, "")

    monkeypatch.setattr(sysconfig, "get_path", lambda *_: os.path.dirname(PROGRAM))
    home.run("connect", "--yes")  # after a reinstall somewhere else
    assert call_as_agy(home)[1] == line + "Gemini 5h 50% left\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_as_windows_saves_them(home, encoding):
    home.write_settings('{\r\n"model": "模型"\r\n}'.encode(encoding))
    home.run("connect", "--yes")
    assert json.loads(home.settings.read_bytes())["model"] == "模型"


@pytest.mark.parametrize(
    ("raw", "cause"), [(b'{"a": 1,}', "line 1"), (b"[]", "not a JSON object"), (b'{"statusLine": "x"}', "should be")]
)
def test_a_file_that_is_not_understood_is_not_rewritten(home, raw, cause):
    home.write_settings(raw)
    result = home.run("connect", "--yes")
    assert (result.exit_code, home.settings.read_bytes()) == (1, raw)
    assert cause in result.stderr and "settings.json" in result.stderr


def test_a_link_and_its_mode_are_kept(home, tmp_path):
    real = tmp_path / "dotfiles.json"
    real.write_text("{}")
    real.chmod(0o640)
    home.settings.parent.mkdir(parents=True)
    home.settings.symlink_to(real)
    home.run("connect", "--yes")
    assert home.settings.is_symlink() and "statusLine" in real.read_text() and real.stat().st_mode & 0o777 == 0o640


def test_a_change_made_meanwhile_is_not_overwritten(home):
    change = plan_connect(home.gemini)
    home.write_settings({"model": "new"})
    with pytest.raises(Problem, match="changed in the meantime"):
        change.apply()


def write_hooks(home, hooks):
    path = hooks_path(home.gemini)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(hooks if isinstance(hooks, bytes) else json.dumps(hooks).encode())
    return path


MINE = {"type": "command", "command": "notify 'agytui hook' 模型"}


@pytest.mark.parametrize(
    "before",
    [
        {},
        {"lint": {"PreToolUse": [{"matcher": "*", "hooks": [MINE]}], "enabled": False}, "$schema": 1.5},
        {"agytui": {"PreInvocation": [MINE, "odd"], "Stop": [MINE]}},
    ],
)
def test_the_hook_joins_theirs_and_leaves_again(home, before):
    path = write_hooks(home, before)
    result = home.run("connect", "--only", "hook", "--yes")
    assert '"PreInvocation"' in result.output and "lint" not in result.output
    assert has_hook(home.gemini) and not home.settings.exists()
    assert "Already connected" in home.run("connect", "--only", "hook").output
    home.run("disconnect", "--yes")
    assert json.loads(path.read_bytes()) == before


@pytest.mark.parametrize(("answers", "line", "hook"), [("y\nn\n", True, False), ("n\ny\n", False, True)])
def test_either_can_be_taken_without_the_other(home, answers, line, hook):
    assert home.run("connect", input=answers).exit_code == 0
    assert (home.settings.exists(), has_hook(home.gemini)) == (line, hook)


def test_a_bom_is_read_and_windows_line_ends_are_kept(home):
    path = write_hooks(home, '{\r\n"mine": {"note": "a\\nb 模型"}\r\n}'.encode("utf-8-sig"))
    home.run("connect", "--yes")
    raw = path.read_bytes()
    assert json.loads(raw)["mine"] == {"note": "a\nb 模型"} and raw.count(b"\r\n") == raw.count(b"\n") > 5


@pytest.mark.parametrize(
    "raw", [b"{// mine\n}", b"\xef\xbb\xbf{\r\n,}", b'{"agytui": []}', b'{"agytui": {"PreInvocation": 1}}']
)
def test_hooks_that_are_not_understood_stay_and_do_not_hold_up_the_status_line(home, raw):
    path = write_hooks(home, raw)
    for command, connected in (("connect", True), ("disconnect", False)):
        result = home.run(command, "--yes")
        assert (result.exit_code, path.read_bytes()) == (1, raw) and "hooks.json" in result.stderr
        assert ("statusLine" in home.settings.read_text()) == connected


@pytest.mark.parametrize("split", [shlex.split, lambda command: ["sh", "-c", command]], ids=["argv", "shell"])
def test_the_hook_command_runs_with_or_without_a_shell_and_outlives_agytui(home, tmp_path, monkeypatch, split):
    program = tmp_path / """it's "an" $env 环境""" / "agytui"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\necho "$@"; cat; echo noise >&2; exit 9')
    program.chmod(0o755)
    monkeypatch.setattr(sysconfig, "get_path", lambda *_: str(program.parent))
    home.run("connect", "--yes")

    def call():
        (handler,) = json.loads(hooks_path(home.gemini).read_bytes())["agytui"]["PreInvocation"]
        done = subprocess.run(split(handler["command"]), input="{}", capture_output=True, text=True)
        return done.returncode, done.stdout, done.stderr

    assert call() == (0, "hook\n{}", "")
    program.unlink()
    assert call() == (0, "", "")
    monkeypatch.setattr(sysconfig, "get_path", lambda *_: os.path.dirname(PROGRAM))
    home.run("connect", "--yes")  # after a reinstall somewhere else
    assert call() == (0, "", "") and PROGRAM in hooks_path(home.gemini).read_text()


def test_the_hook_covers_accounts_added_before_and_after(home):
    before = manage.add("before", "personal")
    home.run("connect", "--yes")
    after = manage.add("after", "personal")
    share_customisations(before)  # as at each launch
    assert has_hook(before.gemini_dir) and has_hook(after.gemini_dir)
    home.run("disconnect", "--yes")
    assert not (has_hook(before.gemini_dir) or has_hook(after.gemini_dir))


@pytest.mark.parametrize(
    ("saved", "mode", "said"),
    [
        (b'// mine\n{"a": "http://b"}', 0o644, "JSON has no comments"),
        (b'{"a": "http://b",\n}', 0o644, "comma before a closing bracket"),
        (b'{"a": 1e400}', 0o644, "a number that JSON cannot hold"),
        (b'{"StatusLine": {"command": "date"}}', 0o644, 'agy spells "statusLine"'),
        (b"{}", 0o444, "it is read-only"),
    ],
)
def test_a_file_that_connect_should_not_rewrite_is_named_with_the_cause(home, saved, mode, said):
    home.write_settings(saved)
    home.settings.chmod(mode)
    assert said in home.run("connect", "--only", "statusline", "--yes").stderr and home.settings.read_bytes() == saved
