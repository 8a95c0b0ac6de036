"""The dashboard with an agy of its own: deltas, key presses under load, a long day, a second turn and a switch."""

import asyncio
import math
import random
import statistics
import time
from contextlib import asynccontextmanager
from functools import partial
from itertools import count

from agytui.demo import standin
from tests.benchmarks import writing
from tests.benchmarks.piping import piped, send_prompt, take_up, type_prompt
from tests.benchmarks.probe import PROGRAMS, p95, running
from tests.benchmarks.rows import Row
from tests.benchmarks.setup import run

CTRL_N = "\x0e"
LONG_REPLY = 3000
"""Deltas, which makes 48,000 characters."""


@asynccontextmanager
async def mid_turn(bench, home, blocks):
    """The dashboard has sent a prompt in a conversation of this many blocks, and agy has stored it."""
    path = writing.root(home) / "driven.db"
    writer = writing.Writer(path)
    writer.fill(blocks)
    writer.close()
    async with piped(bench, home, path.stem) as pipe, running(bench, home) as probe:
        await probe.starts_with(f"block{blocks - 1}")
        await take_up(probe, pipe)
        writer = writing.Writer(path)
        writer.prompt("Proceed")
        yield probe, pipe
    writer.close()


async def deltas(probe, pipe, numbers, gap):
    """The median time from the write of a delta to its last word on the screen."""
    expected, rng = [], random.Random(0)
    for number in numbers:
        text, marker = writing.delta(number)
        expected.append(probe.expect(marker))
        pipe.say(text)
        await asyncio.sleep(gap * rng.uniform(0.5, 1.5))
    await probe.wait(expected[-1])
    return statistics.median(seen.result() if seen.done() else math.inf for seen in expected)


async def at_both_paces(probe, pipe, first):
    await probe.settle()
    return {
        "fast": await deltas(probe, pipe, range(first, first + 100), 0.02),
        "slow": await deltas(probe, pipe, range(first + 100, first + 125), 0.1),
    }


async def delta_to_turn(bench):
    async with mid_turn(bench, bench.home(), 20) as (probe, pipe):
        early = await at_both_paces(probe, pipe, 0)
        pipe.say("".join(writing.delta(number)[0] for number in range(125, LONG_REPLY)))
        late = await at_both_paces(probe, pipe, LONG_REPLY)
    async with mid_turn(bench, bench.home(), 20_000) as (probe, pipe):
        await asyncio.sleep(1)
        long = await at_both_paces(probe, pipe, 0)
    cases = {"early": early, "late": late, "long": long}
    return {f"{case} {pace}": seconds for case, paces in cases.items() for pace, seconds in paces.items()}


async def delta_to_label(bench):
    home = bench.home()
    async with piped(bench, home, "driven") as pipe, running(bench, home, PROGRAMS / "label_pipe.py") as probe:
        await probe.wait(pipe.prompted())
        return await at_both_paces(probe, pipe, 0)


async def typing(probe):
    """Letters that are nowhere else on the screen, into the prompt box."""
    times, rng = [], random.Random(0)
    for letter in map(chr, range(0x410, 0x440)):  # few enough to be done before a scale-10 history is indexed
        await asyncio.sleep(rng.uniform(0.03, 0.06))
        times.append(await probe.after(letter, letter))
    return p95(times)


async def keys_under_load(bench):
    async def stream():
        for number in count():
            pipe.say(writing.delta(number)[0])
            await asyncio.sleep(0.02)

    async with mid_turn(bench, bench.home(10), 200) as (probe, pipe):
        streaming = asyncio.create_task(stream())
        try:
            await probe.wait(probe.expect("indexing"), probe.expect(writing.delta(10)[1]))
            seconds = await typing(probe)
            await probe.wait(probe.expect("indexing"), seconds=5)  # it went on throughout
        finally:
            streaming.cancel()
    return seconds


async def keys_when_idle(bench):
    home = bench.home()
    writing.Writer(writing.root(home) / "driven.db").fill(200)
    async with running(bench, home) as probe:
        await probe.starts_with("block199")
        await probe.after("i", "new line")
        await probe.settle()
        return await typing(probe)


async def long_day(bench):
    """Memory after 100,000 events, and before them but after 40,000 that fill the caches.

    A turn is 1,000 events: 900 deltas and 100 commits. Every fifth starts a new conversation.
    """
    home, memory, numbers = bench.home(), [], count()
    async with piped(bench, home, "") as pipe, running(bench, home) as probe:
        await probe.starts_with("Nothing to watch")
        for conversation in range(28):
            pipe.conversation = f"day-{conversation}"
            await probe.after(*((CTRL_N, "new conversation") if conversation else ("i", "new line")))
            writer = None
            for _ in range(5):
                await send_prompt(probe, pipe)
                writer = writer or writing.Writer(writing.root(home) / f"{pipe.conversation}.db")
                writer.prompt("Proceed")
                await a_turn(probe, pipe, writer, numbers)
            writer.close()
            if conversation in (7, 27):
                await probe.settle()
                memory.append(probe.memory)
    return {"before": memory[0], "after": memory[1]}


async def a_turn(probe, pipe, writer, numbers):
    index, reply = None, ""
    for commit in range(100):
        for _ in range(9):
            text, marker = writing.delta(next(numbers))
            reply += text
            pipe.say(text)
        index = writer.grow(index, reply) if commit < 99 else writer.step(writing.REPLY, {20: {1: reply}}, index=index)
        if commit % 25 == 24:
            await probe.wait(probe.expect(marker))
    pipe.end_turn()
    await probe.wait(probe.expect("Ask agy"))


async def turns(bench):
    """On the stand-in agy. Counts every process that the dashboard starts."""
    home, started = bench.home(), {}
    standin.install(home / "bin")
    standin.sign_in(home / ".gemini", "main@example.com", file_mode=False, home=home)
    standin.configure(home / ".gemini", script=[{"text": "Answered"}] * 2)
    async with running(bench, home, observed=True) as probe:
        await probe.starts_with("Nothing to watch")
        await probe.after("i", "new line")
        for turn in ("first", "second"):
            await type_prompt(probe)
            began = time.monotonic()
            await probe.after("\r", "Steer agy")
            await probe.wait(probe.expect("Ask agy"))
            await probe.settle()
            commands = probe.observed("process", began)
            started[turn] = len(commands)
            started[f"{turn} agy"] = sum(str(home / "bin") in str(words) for words in commands)
    return started


async def switching(bench, steps):
    """From the key until the conversation has been copied, checked and said to be there."""
    home = bench.home()
    writing.generated(writing.root(home) / "long.db", steps, bench.seed)
    run(bench.agytui, "account", "add", "second", "--kind", "cloud", env=bench.env(home))
    async with running(bench, home) as probe:
        await probe.starts_with("of 256K")
        await probe.after("r", "new line")
        await probe.settle()
        return await probe.after("\x1b2", "cold")


CASES = {"early": "", "late": ", 48,000 characters into a reply", "long": ", at 20,000 blocks"}
PACES = {"fast": "50 a second", "slow": "10 a second"}
KEYS = "Key press → screen while indexing and streaming, p95"
DELTA = partial(Row, ours=delta_to_turn, baseline_name="bare label", baseline=delta_to_label, target=2, rounds=3)
SECOND = partial(Row, ours=turns, baseline_name="the first", baseline=turns, unit="", limit=0, rounds=1, place=21)
large, small = (partial(switching, steps=steps) for steps in (5000, 50))

ROWS = [
    Row(KEYS, keys_under_load, "idle", keys_when_idle, 2, rounds=3, place=7),
    Row(
        "Memory after 100,000 events",
        long_day,
        "before them",
        long_day,
        1,
        "MB",
        "after",
        "before",
        rounds=1,
        place=8.5,
    ),
    *(
        DELTA(f"ACP delta → screen, {rate}{where}", figure=f"{case} {pace}", baseline_figure=pace, place=20)
        for pace, rate in PACES.items()
        for case, where in CASES.items()
    ),
    SECOND("agy processes started by a second turn", figure="second agy", baseline_figure="first agy"),
    SECOND(
        "Any processes started by a second turn (git checkpoints)",
        figure="second",
        baseline_figure="first",
    ),
    Row("Switching account with 5,000 steps open", large, "50", small, rounds=3),
]
