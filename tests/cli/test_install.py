"""The product as a person installs it, outside the checkout."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.rig.shared import PROJECT
from tests.rig.terminal import Terminal

UV = os.environ.get("UV") or shutil.which("uv")
# Asked before the tests change HOME, so that nothing is downloaded twice.
CACHE = UV and subprocess.check_output([UV, "cache", "dir"], text=True).strip()
pytestmark = pytest.mark.skipif(not UV, reason="uv is not installed")


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def source(kind, folder):
    if kind == "wheel":
        run(UV, "build", "--cache-dir", CACHE, "--python", sys.executable, "--out-dir", folder, PROJECT)
        return str(next(folder.glob("*.whl")))
    shutil.copytree(PROJECT, folder, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests", "uv.lock"))
    for words in ("init", "add .", "-c user.name=test -c user.email=test@example.com commit -m test"):
        run("git", *words.split(), cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("kind", ["wheel", "git"])
async def test_install_run_and_uninstall(home, tmp_path, kind):
    tools = tmp_path / "my tools"
    env = {**os.environ, "UV_TOOL_DIR": str(tools), "UV_TOOL_BIN_DIR": str(tmp_path / "bin"), "UV_CACHE_DIR": CACHE}
    run(UV, "tool", "install", "--python", sys.executable, source(kind, tmp_path / "source"), env=env)
    program = tmp_path / "bin" / "agytui"
    with Terminal(program, cwd=tmp_path) as terminal:
        await terminal.shows("╭─ Accounts", "Nothing to watch yet")
        terminal.press("D")
        await terminal.shows("The demo needs Google's engine")
        assert await terminal.quit() == 0

    home.write_settings({"statusLine": {"type": "command", "command": "echo mine"}})
    run(program, "connect", "--yes")
    command = json.loads(home.settings.read_text())["statusLine"]["command"]
    assert run("sh", "-c", command, input="{}") == "mine\nagytui: waiting for the first turn\n"
    shutil.rmtree(tools)
    assert run("sh", "-c", command, input="{}") == "mine\n"
