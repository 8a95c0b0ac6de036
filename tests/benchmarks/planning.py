"""Scores the forecast and the classifier on data that was not fitted to: python -m tests.benchmarks.planning

Each further argument is a file of prompts: a class, a tab, and the prompt with its line breaks written as \\n.
"""

import csv
import gzip
import math
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from agytui.continuity.classifier.tasks import classify
from agytui.continuity.planning.forecast import PastTurn, Setting, forecast
from agytui.continuity.planning.routing import NEEDS
from tests.benchmarks.commands import status
from tests.benchmarks.rows import Row
from tests.benchmarks.setup import timed
from tests.rig.shared import PROJECT, SHARED

WRITTEN_PROMPTS = PROJECT / "tests" / "continuity" / "written.tsv"


def conversations():
    """The fitting half and the held-out half. A turn is its shape, its total and the size of its first request."""
    calls = defaultdict(lambda: defaultdict(list))
    with gzip.open(SHARED / "traces" / "turn-costs.csv.gz", "rt") as file:
        for row in csv.DictReader(file):
            calls[row["conversation"]][int(row["turn"])].append((int(row["prompt_tokens"]), int(row["output_tokens"])))
    found = [[_turn(name, number, turns[number]) for number in sorted(turns)] for name, turns in sorted(calls.items())]
    return found[::2], found[1::2]


def _turn(name, number, calls):
    sizes, output = [size for size, _ in calls], sum(output for _, output in calls)
    shape = PastTurn(len(calls), max(sizes) - min(sizes), output, number == 0, min(sizes), sum(sizes), 0, name)
    return shape, sum(sizes) + output, sizes[0]


def predictions(held_out, history):
    """Each turn is forecast from `history`, the turns before it, and its first request's size: context and prompt."""
    for turns in held_out:
        earlier = []
        for shape, total, first in turns:
            range_ = forecast(Setting(shape.opening, first, conversation=shape.conversation), [*history, *earlier])
            yield range_.low.total, range_.high.total, total
            earlier.append(shape)


def percentiles(fitting, held_out):
    totals = sorted(total for turns in fitting for _, total, _ in turns)
    low, high = totals[len(totals) // 10], totals[len(totals) * 9 // 10]
    return [(low, high, total) for turns in held_out for _, total, _ in turns]


def scores(ranges):
    """The share held, and the mean interval score (Gneiting and Raftery) in tokens and in their logarithm."""

    def score(low, high, actual):
        return high - low + 10 * (max(0, low - actual) + max(0, actual - high))

    ranges = list(ranges)
    held = fmean(low <= actual <= high for low, high, actual in ranges)
    return held, fmean(score(*each) for each in ranges), fmean(score(*map(math.log, each)) for each in ranges)


def forecast_scores():
    fitting, held_out = conversations()
    history = [shape for turns in fitting for shape, _, _ in turns][-300:]
    return {
        "agytui, with 300 turns of history": scores(predictions(held_out, history)),
        "agytui, with no history": scores(predictions(held_out, [])),
        "Percentiles of the fitting half": scores(percentiles(fitting, held_out)),
    }


def labelled(path):
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    return [(task, prompt.replace("\\n", "\n")) for task, prompt in (line.split("\t") for line in lines)]


def print_routing(path):
    prompts = labelled(path)
    classify("Load the weights")
    started = time.process_time()
    pairs = [(task, classify(prompt)) for task, prompt in prompts]
    spent = time.process_time() - started
    sure = [(task, classed) for task, classed in pairs if classed.why]
    wrong = Counter(f"{task} as {classed.task}" for task, classed in pairs if task != classed.task)
    right = len(pairs) - wrong.total()
    print(f"\n{Path(path).name}: {right} of {len(pairs)} right ({right / len(pairs):.0%})")
    print(f"  of the {len(sure)} that it is sure of: {sum(task == classed.task for task, classed in sure)} right")
    print(
        f"  proposed too light a model: {fmean(bool(c.why) and NEEDS[c.task][0] < NEEDS[t][0] for t, c in pairs):.0%}"
    )
    print(f"  wrong: {', '.join(f'{kind} {count}' for kind, count in wrong.most_common())}")
    print(f"  CPU time a prompt: {spent / len(pairs) * 1000:.1f} ms")


async def plan(bench):
    return timed(bench.agytui, "plan", "Why does cart.py crash?", "--json", env=bench.env(bench.history))[0]


ROWS = [Row("`plan --json`", plan, "`status --json`", status)]


def main():
    if SHARED.is_dir():
        print("| Range | Turns held | Interval score | On logarithms |\n|---|---|---|---|")
        for name, (held, score, log_score) in forecast_scores().items():
            print(f"| {name} | {held:.1%} | {score / 1e6:.2f}M | {log_score:.2f} |")
    else:
        print("The forecast is not scored: the reference data is not in ../shared.")
    for path in (WRITTEN_PROMPTS, *sys.argv[1:]):
        print_routing(path)


if __name__ == "__main__":
    main()
