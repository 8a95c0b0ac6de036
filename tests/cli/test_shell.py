"""agytui in a shell: help, completion, pipes, NO_COLOR and the one-line status."""

import os
import re
import shlex
import subprocess
import sys
import time

import click
import pytest

from agytui.cli.group import COMMANDS, agytui
from agytui.formats import clock
from tests.rig.home import PROGRAM
from tests.rig.terminal import Terminal
from tests.ui.test_watching import QUOTA


def modules_loaded(*words, env=None):
    script = "import atexit, sys; from agytui.cli import main; atexit.register(lambda: print(*sys.modules)); main()"
    done = subprocess.run([sys.executable, "-c", script, *words], env=os.environ | (env or {}), capture_output=True)
    *output, modules = done.stdout.decode().splitlines()
    return output, set(modules.split())


@pytest.mark.parametrize("name", [name for name, about in COMMANDS.items() if about[1:]])
def test_help_has_examples_that_parse(home, name):
    (home.path / "src" / "shop").mkdir(parents=True)
    assert f"agytui {name} " in home.run(name, "--help").stdout
    for example in COMMANDS[name][1:]:
        words = [os.path.expanduser(word) for word in shlex.split(example.partition(" > ")[0])]
        command = agytui.get_command(None, name)
        if isinstance(command, click.Group):
            command = command.commands[words.pop(0)]
        command.make_context(name, words)


def test_version_and_a_mistyped_command(home):
    assert re.fullmatch(r"\d+\.\d+\.\d+\n", home.run("--version").stdout)
    assert "Did you mean status?" in home.run("stauts").stderr


def test_help_and_completion_load_no_command():
    output, modules = modules_loaded("--help")
    assert "  Examples:" in output and not modules & {"msgspec", "textual", "agytui.cli.status"}
    output, modules = modules_loaded(
        env={"_AGYTUI_COMPLETE": "bash_complete", "COMP_WORDS": "agytui d", "COMP_CWORD": "1"}
    )
    assert output == ["plain,dashboard", "plain,disconnect", "plain,doctor"]
    assert not modules & {"msgspec", "textual", "agytui.cli.doctor"}


@pytest.mark.parametrize(
    ("typed", "offered"), [("sta", "status statusline"), ("config set display.t", "display.theme")]
)
def test_completion_in_bash(typed, offered):
    script = f"""eval "$({PROGRAM} completion bash)"; COMP_WORDS=(agytui {typed}); COMP_CWORD={len(typed.split())}
    _agytui_completion {PROGRAM}; echo "${{COMPREPLY[*]}}" """
    assert subprocess.check_output(["bash", "-c", script], text=True).strip() == offered


@pytest.mark.parametrize("words", ["--help", "config reference", "status", "doctor", "completion zsh"])
def test_a_closed_pipe_is_left_quietly(words):
    reading, writing = os.pipe()
    os.close(reading)
    assert subprocess.run([PROGRAM, *words.split()], stdout=writing, stderr=subprocess.PIPE).stderr == b""
    os.close(writing)


async def test_colour_only_on_a_terminal_and_never_with_no_color():
    assert b"\x1b" not in subprocess.run([PROGRAM, "doctor"], capture_output=True).stdout
    for env, coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
        with Terminal(PROGRAM, "doctor", env=env, size=(200, 60)) as terminal:
            await terminal.shows("--online does that")
            assert (b"\x1b[" in terminal.raw) == coloured
    with Terminal(PROGRAM, env={"NO_COLOR": "1"}) as terminal:
        await terminal.shows("Nothing to watch yet")
        terminal.press(",")
        await terminal.shows("display theme")
        assert not re.search(rb"[\[;][34]8;[25];", terminal.raw)
        cells = terminal.screen.buffer
        await terminal.until(
            lambda: terminal.text and any(it.reverse for row in cells.values() for it in row.values()), 10
        )


def test_the_one_line_status(home, recorded):
    assert home.run("status", "--line").stdout == "main: no reading\n"
    home.statusline({"email": "a@example.com", "quota": QUOTA})
    output, modules = modules_loaded("status", "--line")
    assert output == ["main: Gemini 5h 61% · Claude week 50% · Argon week 23%"]
    assert not modules & {"textual", "rich", "asyncio", "agytui.ledger.indexer"}
    home.add(recorded["wall"].path)
    line = home.run("status", "--line").stdout
    [blocked] = [bucket for bucket in home.json("status")["accounts"][0]["buckets"] if bucket["blocked"]]
    back = click.DateTime(["%Y-%m-%dT%H:%M:%S%z"]).convert(blocked["resets_at"], None, None).timestamp()
    assert f"back {clock(back, time.time())}" in line
