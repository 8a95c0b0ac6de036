"""Fits the classifier's word weights to training.tsv, and writes them: python -m tests.continuity.fit_tasks"""

import json
import random
from collections import defaultdict
from pathlib import Path

from agytui.continuity.task_terms import TASKS, WEIGHTS, chances
from agytui.continuity.tasks import signs
from tests.benchmarks.planning import labelled

ROUNDS, STEP, DECAY, SMALLEST = 15, 0.3, 0.002, 0.5


def fit():
    """Logistic regression. Half of the time the cues are hidden, so that the words learn to do without them."""
    examples = [(task, signs(prompt)) for task, prompt in labelled(Path(__file__).with_name("training.tsv"))]
    weights, rng = defaultdict(lambda: [0.0] * len(TASKS)), random.Random(0)
    for _ in range(ROUNDS):
        rng.shuffle(examples)
        for task, found in examples:
            odds = chances(found.terms, found.cues if rng.random() > 0.5 else dict.fromkeys(TASKS, 0), weights)
            for term, value in found.terms.items():
                pairs = zip(TASKS, weights[term], strict=True)
                weights[term] = [
                    old * (1 - DECAY) + STEP * ((each == task) - odds[each]) * value for each, old in pairs
                ]
    return {term: [round(w, 1) for w in row] for term, row in sorted(weights.items()) if max(map(abs, row)) >= SMALLEST}


if __name__ == "__main__":
    WEIGHTS.write_text(json.dumps(fit(), ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
