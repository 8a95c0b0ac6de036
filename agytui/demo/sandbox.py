"""Runs the demo in a throwaway home folder, so that it cannot mix with the person's accounts or ledger."""

import importlib.util
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agytui.errors import Problem
from agytui.system import processes, shell

_STOP_SECONDS = 10


def missing_engine() -> str:
    """Says how to get the demo, if it is not installed."""
    if not shell.HAS_SH:
        return "The demo needs Linux or macOS."
    if importlib.util.find_spec("aiohttp") and importlib.util.find_spec("google.antigravity"):
        return ""
    return "The demo needs Google's engine. In the clone, run: uv tool install --reinstall '.[demo]'"


@contextmanager
def playing_demo(speed: float = 1) -> Iterator[Path]:
    """Point this process at a new home folder, in which the story is being played. Gives the workspace."""
    if advice := missing_engine():
        raise Problem(advice)
    saved = os.environ.copy()
    with tempfile.TemporaryDirectory(prefix="agytui-demo-", ignore_cleanup_errors=True) as folder:
        home = Path(folder).resolve()
        os.environ.update(HOME=str(home), USERPROFILE=str(home), AGYTUI_DATA_DIR=str(home / ".agytui"))
        os.environ["AGYTUI_CONFIG"] = str(home / "config.toml")
        os.environ["PATH"] = os.pathsep.join((os.path.dirname(sys.executable), *os.get_exec_path()))
        from agytui.demo.stage import set_stage

        workspace = set_stage(home)
        with open(home / "story.log", "w+") as log:
            command = sys.executable, "-P", "-m", "agytui.demo.story", str(speed)
            story = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log, **processes.APART)
            try:
                yield workspace
            finally:
                os.environ.clear()
                os.environ.update(saved)
                try:
                    story.communicate(timeout=_STOP_SECONDS)  # the end of its input tells it to stop
                except subprocess.TimeoutExpired:
                    story.kill()
            if story.wait() > 0:
                log.seek(0)
                raise Problem(f"The demo's engine failed:\n{log.read()[-2000:]}")
