"""Reports, the audit, history search and the Insight screen."""

import asyncio
import json
import random
import shutil
import signal
import sqlite3
import statistics
import subprocess
import time
from contextlib import closing, suppress
from functools import cache, partial

import psutil

from agytui.ledger.texts import STEP_BITS, phrase
from tests.benchmarks.probe import running
from tests.benchmarks.rows import Row
from tests.benchmarks.setup import run, timed
from tests.benchmarks.writing import Writer

FRAME = 1 / 60
PREFIXES = [word[:end] for word in ("unittest", "notes", "wrote") for end in range(1, len(word) + 1)]
HOME, DELETE, CLEAR = "\x1b[H", "\x1b[3~", "\x1b[F\x15"
CCUSAGE = "antigravity", "session", "--offline", "--json"
TEXT_PASS = "-m", "agytui.supervisor.history.text_pass"
KILLS = 60


def peak_memory(*command, env):
    """Of the process and its workers together, each shared page counted once. Sampled, so not timed."""
    process, peak = psutil.Popen(command, env=env, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [member.memory_full_info() for member in (process, *process.children(recursive=True))]
            peak = max(peak, sum(getattr(memory, "pss", memory.rss) for memory in family))
        time.sleep(0.005)
    return peak


def report(bench, home):
    seconds, output = timed(bench.agytui, "report", "--json", env=bench.env(home))
    assert json.loads(output)["totals"] == json.loads(next(home.glob(".gemini/*/expected.json")).read_text())
    return seconds


async def first(bench, scale=1):
    memory = peak_memory(bench.agytui, "report", "--json", env=bench.env(bench.home(scale)))
    return {"time": report(bench, bench.home(scale)), "memory": memory}


async def peer(bench):
    env = bench.env(bench.home(1))
    return {"time": timed(bench.ccusage, *CCUSAGE, env=env)[0], "memory": peak_memory(bench.ccusage, *CCUSAGE, env=env)}


@cache
def indexed(bench, scale):
    home = bench.home(scale, indexed=True, name=f"indexed-{scale}")
    run(bench.python, *TEXT_PASS, env=bench.env(home))
    return home


def largest(home):
    return max(home.glob(".gemini/*/conversations/*.db"), key=lambda path: path.stat().st_size)


async def again(bench):
    """The largest conversation gets another prompt: in a copy, since the files are shared."""
    home = indexed(bench, 1)
    path = largest(home)
    writer = Writer(shutil.copyfile(path, home / "copy.db"))
    writer.prompt()
    writer.close().replace(path)
    return {"time": report(bench, home)}


async def others(bench, scale):
    env, name = bench.env(indexed(bench, scale)), largest(indexed(bench, scale)).stem
    commands = {"audit": ("report", "--audit"), "turns": ("report", "--by", "turn"), "export": ("export", name)}
    return {figure: timed(bench.agytui, *words, env=env)[0] for figure, words in commands.items()}


async def screens(bench, scale):
    """Each timed key turns a word that matches nothing into one that has not been looked up yet."""
    async with running(bench, indexed(bench, scale)) as probe:
        await probe.starts_with("of 256K")
        await probe.settle()
        times, keys = {"history": await probe.after("/", "Tokens")}, []
        await probe.settle()
        for prefix in PREFIXES:
            await probe.after(f"q{prefix}", "No conversation matches")
            probe.press(HOME)
            await asyncio.sleep(0.15)
            keys.append(await probe.after(DELETE, "Tokens"))
            await probe.after(CLEAR, "everything that was said")
            await asyncio.sleep(0.15)
        await probe.after("\x1b", "Context")
        times["insight"] = await probe.after("I", "cached")
    return {**times, "key": statistics.median(keys)}


async def bare_search(bench):
    query, times = f"SELECT DISTINCT rowid >> {STEP_BITS} FROM passages WHERE passages MATCH ?", []
    with closing(sqlite3.connect(indexed(bench, 1) / "data" / "texts.db")) as db:
        for prefix in PREFIXES:
            started = time.perf_counter()
            assert db.execute(query, (phrase(prefix),)).fetchall()
            times.append(2 * (time.perf_counter() - started) + FRAME)
    return {"key": statistics.median(times)}


async def killed(bench):
    """Each first report is killed at a random moment; the next must be exact, with no worker left."""
    rng, faults, whole = random.Random(bench.seed), 0, report(bench, bench.home(1))
    for _ in range(KILLS):
        home = bench.home(1)
        with subprocess.Popen([bench.agytui, "report"], env=bench.env(home), stdout=subprocess.PIPE) as process:
            await asyncio.sleep(rng.uniform(0, whole))
            process.send_signal(signal.SIGKILL)
            try:
                process.communicate(timeout=20)  # the workers hold its output open
                report(bench, home)
            except (subprocess.SubprocessError, AssertionError):
                faults += 1
    return faults


async def kills(bench):
    return KILLS


FIRST, TEN = "First `report --json`, scale 1, empty ledger", "First `report --json`, scale 10"
SEARCH = "History search, scale 1, key press → list"
ten, small, large = partial(first, scale=10), partial(others, scale=1), partial(others, scale=10)
few, many = partial(screens, scale=1), partial(screens, scale=10)
ROWS = [
    Row(f"{FIRST}: time", first, "ccusage", peer, 0.5, figure="time", rounds=5, place=1),
    Row(f"{FIRST}: peak memory", first, "ccusage", peer, 0.5, "MB", "memory", rounds=5, place=1),
    Row("The same again, largest conversation changed", again, "ccusage", peer, 0.1, figure="time", rounds=5, place=2),
    Row(f"{TEN}: time", ten, "scale 1", first, 11, figure="time", rounds=3, place=3),
    Row(f"{TEN}: peak memory", ten, "scale 1", first, 1.5, "MB", "memory", rounds=3, place=3),
    Row(SEARCH, few, "2 × the bare query + a frame", bare_search, 1, figure="key", rounds=3, place=12),
    *(
        Row(f"{what}, scale 10", ours, "scale 1", baseline, figure=figure, rounds=3)
        for what, ours, baseline, figure in (
            ("History search, key press → list", many, few, "key"),
            ("Opening History", many, few, "history"),
            ("Opening Insight", many, few, "insight"),
            ("`report --audit`", large, small, "audit"),
            ("`report --by turn`", large, small, "turns"),
            ("`export`, largest conversation", large, small, "export"),
        )
    ),
    Row("Wrong totals after kill -9 while indexing", killed, "kills", kills, unit="", limit=0, rounds=1),
]
