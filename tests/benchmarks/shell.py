"""The commands that a shell runs all day, and doctor. Each measure gives seconds."""

import subprocess
import time
from functools import cache

from tests.benchmarks.commands import bare_python
from tests.benchmarks.rows import Row

COMPLETING = {"_AGYTUI_COMPLETE": "bash_complete", "COMP_WORDS": "agytui d", "COMP_CWORD": "1"}


@cache
def home_of(bench, scale):
    return bench.home(scale, indexed=True, name=f"habits-{scale}")


def row(what, words, printed, scale=0, env=None):
    async def measure(bench):
        home = home_of(bench, scale)
        variables = {**bench.env(home), "AGYTUI_AGY": str(home / "none"), **(env or {})}
        started = time.perf_counter()
        output = subprocess.run([bench.agytui, *words.split()], env=variables, capture_output=True).stdout
        seconds = time.perf_counter() - started
        assert printed in output
        return seconds

    return Row(what, measure, "`python -c pass`", bare_python)


ROWS = [
    row("Tab completion of a command", "", b"doctor", env=COMPLETING),
    row("`status --line`, no history", "status --line", b"main:"),
    row("`status --line`, scale 1", "status --line", b"main:", 1),
    row("`config`", "config", b"display.theme"),
    row("`doctor`, no history, no agy", "doctor", b"file watches"),
    row("`doctor`, scale 1, no agy", "doctor", b"understood", 1),
]
