"""Reports and the status line. Each measure gives seconds."""

import json
import os

from tests.benchmarks.setup import timed


def a_conversation(bench):
    return max(bench.history.glob(".gemini/*/conversations/*.db"), key=lambda path: path.stat().st_size)


async def report(bench):
    seconds, output = timed(bench.agytui, "report", "--json", env=bench.env(bench.history))
    assert json.loads(output)["totals"] == json.loads(next(bench.history.glob(".gemini/*/expected.json")).read_text())
    return seconds


async def first_report(bench):
    bench.forget_history()
    return await report(bench)


async def second_report(bench):
    os.utime(a_conversation(bench))
    return await report(bench)


async def ccusage(bench):
    return timed(bench.ccusage, "antigravity", "session", "--offline", "--json", env=bench.env(bench.history))[0]


async def show(bench):
    return timed(bench.agytui, "show", a_conversation(bench).stem, "--json", env=bench.env(bench.history))[0]


async def status(bench):
    return timed(bench.agytui, "status", "--json", env=bench.env(bench.history))[0]


async def status_line(bench):
    payload = {"conversation_id": a_conversation(bench).stem, "quota": {"gemini-5h": {"remaining_fraction": 0.5}}}
    seconds, line = timed(bench.agytui, "statusline", input=json.dumps(payload).encode(), env=bench.env(bench.history))
    assert b"of 256K" in line
    return seconds


async def bare_python(bench):
    return timed(bench.python, "-c", "pass")[0]


ROWS = [
    ("First `report --json`", first_report, "ccusage", ccusage),
    ("`report --json`, largest conversation changed", second_report, "ccusage", ccusage),
    ("`show --json`, largest conversation", show, "ccusage", ccusage),
    ("`status --json`", status, "`python -c pass`", bare_python),
    ("`statusline`", status_line, "`python -c pass`", bare_python),
]
