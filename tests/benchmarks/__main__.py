"""Measures agytui beside its baselines, interleaved, as medians: uv run python -m tests.benchmarks

Needs the reference data in ../shared, and npm to fetch ccusage.
"""

import argparse
import asyncio
import os
import platform
import statistics
import tempfile
from pathlib import Path

from tests.benchmarks import setup, watching

ROWS = [*watching.ROWS]


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=11)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", default="", help="run the rows whose name has this text")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = setup.Bench(Path(folder).resolve(), options.seed)
        print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
        print("| What | agytui | Baseline | Ratio |\n|---|---|---|---|")
        for name, ours, baseline_name, baseline in ROWS:
            if options.only.lower() in name.lower():
                rounds = [(await ours(bench), await baseline(bench)) for _ in range(options.rounds + 1)][1:]
                mine, theirs = (statistics.median(side) * 1000 for side in zip(*rounds, strict=True))
                print(
                    f"| {name} | {mine:.1f} ms | {baseline_name}: {theirs:.1f} ms | {mine / theirs:.2f} |", flush=True
                )


asyncio.run(main())
