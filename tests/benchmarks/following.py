"""The dashboard beside a plain agy: starting, following commits, a long conversation, and lying idle."""

import asyncio
import json
import os
import random
import time
from functools import cache, partial

from tests.benchmarks import writing
from tests.benchmarks.probe import PROGRAMS, p95, running
from tests.benchmarks.rows import Row

EMPTY = "empty Textual app"
PAGE_UP = "\x1b[5~"


async def first_frame(bench, scale):
    """With an empty ledger. The frame is whole once its last line, the keys, is there."""
    async with running(bench, bench.home(scale)) as probe:
        markers = "quit", "of 256K" if scale else "Nothing to watch"
        frame, turn = await probe.wait(*(probe.expect(marker, probe.started) for marker in markers))
    return {"frame": frame, "turn": turn}


async def empty_frame(bench):
    async with running(bench, bench.home(), PROGRAMS / "empty.py") as probe:
        return await probe.starts_with("Floor")


@cache
def crowded(bench):
    home = bench.home(10, indexed=True, name="crowded")
    return home, writing.generated(writing.root(home) / "long.db", 5000, bench.seed)


async def commits(probe, writer, marker):
    """A tool's result and a model call in each, far enough apart to be timed one by one."""
    times, rng = [], random.Random(0)
    for number in range(40):
        await asyncio.sleep(rng.uniform(0.1, 0.2))
        with writer.commit():
            writer.block(2 * number)
            writer.call(f"Call {number}.", (100 + number) * 1000)
        times += await probe.wait(probe.expect(marker.format(100 + number)))
    writer.close()
    return p95(times)


async def commit_to_gauge(bench):
    home, path = crowded(bench)
    writer = writing.Writer(path)
    writer.prompt()
    async with running(bench, home) as probe:
        await probe.starts_with("of 256K")
        await probe.settle()
        return await commits(probe, writer, "{}K of 256K")


async def commit_to_label(bench):
    home, path = crowded(bench)
    async with running(bench, home, PROGRAMS / "label_watch.py", path.parent) as probe:
        await probe.starts_with("ready")
        await probe.settle()
        return await commits(probe, writing.Writer(path), "changed")


async def workout(probe, blocks, append, grow):
    """Append 10 blocks one by one, stream 200 deltas at 50 a second, page up five times and resize to 100 columns."""
    await probe.settle()
    began = time.monotonic()
    for number in range(blocks, blocks + 10):
        append(number)
        await probe.wait(probe.expect(f"block{number}"))
    for number in range(200):
        text, marker = writing.delta(number)
        grow(text)
        last = probe.expect(marker) if number == 199 else None
        await asyncio.sleep(0.02)
    await probe.wait(last)
    for _ in range(5):
        probe.press(PAGE_UP)
        await asyncio.sleep(0.1)
    probe.resize(100)
    await probe.settle()
    return {"stall": max(probe.observed("stall", began)), "memory": probe.memory}


async def many_blocks(bench, blocks):
    home = bench.home()
    writer = writing.Writer(writing.root(home) / "long.db")
    writer.fill(blocks)
    index, reply = None, ""

    def append(number):
        with writer.commit():
            writer.block(number)

    def grow(text):
        nonlocal index, reply
        reply += text
        index = writer.grow(index, reply)

    async with running(bench, home, observed=True) as probe:
        await probe.starts_with(f"block{blocks - 1}")
        await asyncio.sleep(1)
        figures = await workout(probe, blocks, append, grow)
    writer.close()
    return figures


async def pruned_widgets(bench):
    """It starts with the 60 blocks that pruning leaves."""
    home = bench.home()
    os.mkfifo(home / "feed")
    with open(home / "feed", "r+b", 0) as fifo:

        def feed(kind, text):
            fifo.write(json.dumps([kind, text]).encode() + b"\n")

        async with running(bench, home, PROGRAMS / "widgets.py", home / "feed", observed=True) as probe:
            for number in range(140, 200):
                feed(*writing.block(number))
            feed("filled", "")
            await probe.starts_with("block199")
            return await workout(probe, 200, lambda number: feed(*writing.block(number)), partial(feed, "delta"))


async def at_rest(probe, seconds):
    """CPU time comes in ticks of 10 ms, so it takes a while to see a tenth of a percent."""
    await asyncio.sleep(2)
    await probe.settle()
    before, began = probe.cpu, time.monotonic()
    await asyncio.sleep(seconds)
    return {"cpu": (probe.cpu - before) / (time.monotonic() - began), "memory": probe.memory}


async def idle(bench):
    async with running(bench, bench.home(1, indexed=True)) as probe:
        await probe.starts_with("of 256K")
        return await at_rest(probe, 20)


async def empty_idle(bench):
    async with running(bench, bench.home(), PROGRAMS / "empty.py") as probe:
        await probe.starts_with("Floor")
        return await at_rest(probe, 5)


async def opening(bench, steps):
    home = bench.home()
    writing.generated(writing.root(home) / "long.db", steps, bench.seed)
    async with running(bench, home) as probe:
        return await probe.starts_with("of 256K")


frames = {scale: partial(first_frame, scale=scale) for scale in (0, 1, 10)}
long, short = (partial(many_blocks, blocks=blocks) for blocks in (20_000, 200))
GAUGE = "Commit → gauge, p95, 5,000 steps among 3,100 conversations"
BLOCKS = "Streaming, scrolling and resizing at 20,000 blocks"

ROWS = [
    Row("First frame, no history", frames[0], EMPTY, empty_frame, 1.5, figure="frame", rounds=7, place=4),
    Row("First frame, scale 1", frames[1], EMPTY, empty_frame, 1.5, figure="frame", rounds=7, place=4),
    Row("First frame, scale 10", frames[10], EMPTY, empty_frame, 1.5, figure="frame", rounds=7, place=4),
    Row(GAUGE, commit_to_gauge, "bare watchfiles loop", commit_to_label, 2, rounds=3, place=5),
    Row(f"{BLOCKS}: worst stall", long, "200 blocks", short, 1.5, figure="stall", rounds=3, place=6),
    Row(f"{BLOCKS}: memory", long, "200 blocks", short, 1.5, "MB", "memory", rounds=3, place=6),
    Row(f"{BLOCKS}: worst stall", long, "pruned widgets", pruned_widgets, 1 / 8, figure="stall", rounds=3, place=6),
    Row("Idle: share of a core", idle, EMPTY, empty_idle, unit="%", figure="cpu", limit=0.5, rounds=3, place=8),
    Row("Idle: memory", idle, EMPTY, empty_idle, 2, "MB", "memory", rounds=3, place=8),
    Row("Start → turn and gauge, scale 10, empty ledger", frames[10], EMPTY, empty_frame, figure="turn", rounds=7),
    Row(
        "Start → a conversation of 5,000 steps",
        partial(opening, steps=5000),
        "50",
        partial(opening, steps=50),
        rounds=3,
    ),
]
