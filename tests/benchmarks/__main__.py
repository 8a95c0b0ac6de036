"""Measures agytui beside its baselines, interleaved, as medians: uv run python -m tests.benchmarks

Every module here may have a list of `ROWS`. Needs the reference data in ../shared, and npm to fetch ccusage.
"""

import argparse
import asyncio
import importlib
import os
import pkgutil
import platform
import sys
import tempfile
import time
import traceback
from pathlib import Path

from tests.benchmarks.rows import HEAD, OTHER
from tests.benchmarks.setup import Bench


def groups(only, others):
    """The rows whose name or module has this text, those together that come from the same runs."""
    found = {}
    for module in pkgutil.iter_modules([Path(__file__).parent]):
        if module.name != "__main__":
            for row in getattr(importlib.import_module(f"{__package__}.{module.name}"), "ROWS", ()):
                if only.lower() in f"{module.name} {row.what}".lower() and (only or others or row.place < OTHER):
                    found.setdefault((module.name, row.ours), []).append(row)
    return sorted(found.values(), key=lambda rows: rows[0].place)


async def measure(bench, rows, rounds):
    """Each measure in turn, round after round. A row with more than five rounds gets one more, to warm up."""
    results = {measure: [] for row in rows for measure in (row.ours, row.baseline)}
    for _ in range(rounds + (rounds > 5)):
        for measure, runs in results.items():
            runs.append(await measure(bench))
    return {measure: runs[-rounds:] for measure, runs in results.items()}


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=11)
    parser.add_argument("--rounds", type=int, help="in place of each row's own number")
    parser.add_argument("--only", default="", help="run the rows whose name or module has this text")
    parser.add_argument("--all", action="store_true", help="also time the commands and screens that have no target")
    parser.add_argument("--histories", type=Path, help="keep the generated histories here, on the temporary disk")
    options = parser.parse_args()
    table, failed = [], False
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder).resolve(), options.seed, options.histories)
        for rows in groups(options.only, options.all):
            started = time.monotonic()
            try:
                results = await measure(bench, rows, options.rounds or rows[0].rounds)
                lines = [row.line(results) for row in rows]
            except Exception:
                traceback.print_exc()
                lines, failed = [f"| {row.what} | not measured | | | | **no** |" for row in rows], True
            print(*lines, f"({time.monotonic() - started:.0f} s)", sep="\n", file=sys.stderr)
            table += zip(rows, lines, strict=True)
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n\n{HEAD}")
    print(*(line for _, line in sorted(table, key=lambda entry: entry[0].place)), sep="\n")
    return failed


sys.exit(asyncio.run(main()))
