"""Checkpoints and the handoff. Each measure gives seconds."""

import os
from functools import cache

from tests.benchmarks.commands import a_conversation
from tests.benchmarks.rows import Row
from tests.benchmarks.setup import run, timed

# The dashboard saves from a process that is already running.
TAKE = """
import time
from pathlib import Path
from agytui.continuity.checkpoints.saving import take
started = time.perf_counter()
take(Path.cwd(), "benchmark")
print(time.perf_counter() - started)
"""


@cache
def project(bench):
    """A git repository of 20,000 files in 1,000 folders, which has a first checkpoint."""
    folder = bench.folder / "project"
    for number in range(20_000):
        path = folder / f"package{number // 800}" / f"module{number // 20}" / f"file{number % 20}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"VALUE = {number + bench.seed}\n" * 40)
        os.utime(path, (10**9, 10**9))  # or git would distrust its index and read the newest files each time
    (folder / ".gitignore").write_text("*.pyc\n__pycache__/\nbuild/\n.venv/\n*.log\n")
    identity = "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"
    for command in (("init",), ("add", "."), (*identity, "commit", "-qm", "Start")):
        run("git", *command, cwd=folder)
    run(bench.agytui, "checkpoint", "save", cwd=folder, env=bench.env(bench.folder / "keeper"))
    return folder


def three_changed(bench):
    for number in range(3):
        (project(bench) / "package0" / f"module{number}" / "file0.py").write_text(os.urandom(300).hex())
    return {"cwd": project(bench), "env": bench.env(bench.folder / "keeper")}


async def checkpoint(bench):
    return float(run(bench.python, "-c", TAKE, **three_changed(bench)))


async def checkpoint_command(bench):
    return timed(bench.agytui, "checkpoint", "save", **three_changed(bench))[0]


async def restore_command(bench):
    place = three_changed(bench)
    saved = run(bench.agytui, "checkpoint", "save", **place).split()[1].rstrip(b":")
    return timed(bench.agytui, "checkpoint", "restore", saved, "--yes", **three_changed(bench))[0]


async def git_status(bench):
    return timed("git", "status", **three_changed(bench))[0]


async def handoff(bench):
    return timed(bench.agytui, "handoff", a_conversation(bench).stem, env=bench.env(bench.history))[0]


async def export(bench):
    return timed(bench.agytui, "export", a_conversation(bench).stem, env=bench.env(bench.history))[0]


ROWS = [
    Row("Checkpoint of 20,000 files with 3 changed", checkpoint, "`git status`", git_status, 3, place=11),
    Row("The same as `checkpoint save`, with Python's start", checkpoint_command, "`git status`", git_status, place=11),
    Row("`checkpoint restore` of 3 files there", restore_command, "`git status`", git_status),
    Row("`handoff`, largest conversation", handoff, "`export`", export, limit=1400),
]
