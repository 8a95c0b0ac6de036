"""Fits the classifier's weights to training.tsv, and writes them: python -m tests.continuity.fit_tasks"""

import json
import math
import random
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from agytui.continuity.classifier.task_weights import TASKS, WEIGHTS, chances
from agytui.continuity.classifier.tasks import signs
from tests.benchmarks.planning import labelled

TRAINING = Path(__file__).with_name("training.tsv")
ROUNDS, STEP = 8, 0.3
COUNTED, SMOOTHING, SMALLEST = 0.25, 0.1, 0.25


def counted(examples):
    """Naive Bayes, which gives a rare word a say even where the cues already get its prompt right."""
    counts = defaultdict(lambda: [0.0] * len(TASKS))
    for task, terms in examples:
        for name, term in terms.items():
            counts[name][TASKS.index(task)] += term.value
    totals = [sum(column) for column in zip(*counts.values(), strict=True)]
    shares = [total / fmean(totals) for total in totals]
    for name, row in counts.items():
        logs = [math.log(count / share + SMOOTHING) for count, share in zip(row, shares, strict=True)]
        yield name, [COUNTED * (log - fmean(logs)) for log in logs]


def fit():
    """Logistic regression, which starts from the counted weights."""
    examples = [(task, signs(prompt).terms) for task, prompt in labelled(TRAINING)]
    weights, rng = dict(counted(examples)), random.Random(0)
    for done in range(ROUNDS):
        rng.shuffle(examples)
        for task, terms in examples:
            odds = chances(terms, weights)
            errors = [STEP * (1 - done / ROUNDS) * ((each == task) - odds[each]) for each in TASKS]
            for name, term in terms.items():
                weights[name] = [old + error * term.value for old, error in zip(weights[name], errors, strict=True)]
    return {name: [round(w, 1) for w in row] for name, row in sorted(weights.items()) if max(map(abs, row)) >= SMALLEST}


if __name__ == "__main__":
    WEIGHTS.write_text(json.dumps(fit(), ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
