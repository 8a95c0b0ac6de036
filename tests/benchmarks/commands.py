"""`status` and `show`, each on a small and a large input."""

from functools import partial

from tests.benchmarks.rows import Row
from tests.benchmarks.setup import timed


def a_conversation(bench, pick=max):
    return pick(bench.history.glob(".gemini/*/conversations/*.db"), key=lambda path: path.stat().st_size)


async def show(bench, pick=max):
    return timed(bench.agytui, "show", a_conversation(bench, pick).stem, "--json", env=bench.env(bench.history))[0]


async def status(bench):
    return timed(bench.agytui, "status", "--json", env=bench.env(bench.history))[0]


async def empty_status(bench):
    return timed(bench.agytui, "status", "--json", env=bench.env(bench.home()))[0]


async def bare_python(bench):
    return timed(bench.python, "-c", "pass")[0]


ROWS = [
    Row("`show --json`, largest conversation", show, "the smallest", partial(show, pick=min)),
    Row("`status --json`, scale 1", status, "no history", empty_status),
]
