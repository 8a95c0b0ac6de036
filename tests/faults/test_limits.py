"""Input past a stated limit, often without end, is refused under a cap on memory and on processor time."""

import json
import os
import resource
import subprocess
import sys

import pytest
from textual.events import Paste

from agytui.accounts.pool import change_account
from agytui.conversations.database import ROW_LIMIT
from agytui.paths import config_path
from agytui.supervisor.driving.prompts import PROMPT_LIMIT
from tests.faults.size import sized
from tests.rig.home import PROGRAM
from tests.rig.outside import configure
from tests.rig.rows import Builder, usage
from tests.rig.screen import dashboard

MEGABYTES, SECONDS = 512, 10
ENDLESS_AGY = """#!/bin/sh
case "$*" in
*{endless}*) exec cat /dev/zero ;;
*--version*) echo 1.5.23 ;;
*models*) printf 'gemini-4-carbon\\tCarbon\\n' ;;
esac
"""
SUBMIT = """import asyncio, pathlib
from agytui.agy.session import Nobody
from agytui.supervisor.driving.driver import Driver
async def main():
    driver = Driver(id, pathlib.Path.cwd(), Nobody())
    print(await driver.submit("Go."))
    await driver.close()
asyncio.run(main())
"""


@pytest.fixture
def capped(home, request):
    """Runs a command, and gives all that it printed."""
    (folder := home.path / "shop").mkdir()

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEGABYTES << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS,) * 2)

    def run(*command, stdin=subprocess.DEVNULL):
        pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, cwd=folder, preexec_fn=cap, text=True, **pipes) as process:
            said, (_, status, used) = process.stdout.read(), os.wait4(process.pid, 0)
        assert os.WIFEXITED(status) and "Traceback" not in said, said
        print(f"{request.node.name}: {used.ru_utime + used.ru_stime:.1f} s of processor time")
        return said

    run.folder = folder
    return run


@pytest.mark.parametrize(
    ("words", "said"),
    [("statusline", "over the limit of 4 MiB"), ("hook", ""), ("plan -", "over the limit of 2,000,000 characters")],
)
def test_endless_standard_input(capped, words, said):
    with subprocess.Popen(["yes", "完成"], stdout=subprocess.PIPE) as source:
        output = capped(PROGRAM, *words.split(), stdin=source.stdout)
    assert said in output if said else not output


@pytest.mark.parametrize("endless", ["acp", "stream-json", "models", "--version"])
def test_an_endless_line_from_agy(agy, capped, endless):
    agy.program.write_text(ENDLESS_AGY.format(endless=endless))
    change_account("main", automation=True)
    command = (sys.executable, "-c", SUBMIT) if endless == "acp" else (PROGRAM, "run", "Go.")
    assert "over the limit of 64 MiB" in capped(*command)
    assert agy.processes() == []


def test_a_row_over_the_limit_costs_only_its_file(home, capped):
    for name in ("large", "small"):
        built = Builder(home.root / f"{name}.db")
        built.prompt(), built.reply(usage(7))
        if name == "large":
            built.db.execute("PRAGMA journal_mode = OFF")
            built.db.execute("UPDATE steps SET step_payload = zeroblob(?) WHERE idx = 1", (ROW_LIMIT + 1,))
        built.close()
    report = json.loads(capped(PROGRAM, "report", "--json"))
    (home.root / "large.db").unlink()
    assert report["totals"]["input"] == 7 and "over the limit of 256 MiB" in report["skipped"][0]["reason"]


def test_a_workspace_of_too_many_bytes(capped):
    for number in range(500):
        with open(capped.folder / str(number), "wb") as sparse:
            sparse.truncate(19_000_000)
    assert "over 1,000 MB" in capped(PROGRAM, "checkpoint", "save")


def test_a_workspace_of_too_many_files(capped):
    most = sized(500, 100_000)
    configure(f"checkpoints.max_files = {most}")
    for number in range(most + 1):
        (capped.folder / str(number)).touch()
    assert f"over {most:,} files" in capped(PROGRAM, "checkpoint", "save")


def test_a_configuration_of_four_gigabytes(capped):
    configure("")
    os.truncate(config_path(), 2**32)
    assert "config.toml is over" in capped(PROGRAM, "config")


async def test_a_paste_over_the_limit_leaves_the_box_as_it_was():
    async with dashboard() as screen:
        await screen.press("i", *"Tea")
        screen.app.post_message(Paste("word\n" * PROMPT_LIMIT))
        await screen.shows("over the limit")
        assert screen.app.desk.box.text == "Tea"
