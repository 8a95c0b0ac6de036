"""A linear model of a prompt's terms. `python -m tests.continuity.fit_tasks` writes its weights."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import msgspec

from agytui.continuity.classifier.task_cues import Task
from agytui.continuity.classifier.task_terms import Term

WEIGHTS = Path(__file__).with_name("task_weights.json")
TASKS: tuple[Task, ...] = ("edit", "file", "architecture", "debug")
Weights = Mapping[str, Sequence[float]]
"""For each term, what it adds to the log-odds of each of TASKS."""


def chances(terms: Mapping[str, Term], weights: Weights) -> dict[Task, float]:
    known = [(weights[name], term.value) for name, term in terms.items() if name in weights]
    odds = {task: math.exp(sum(row[n] * value for row, value in known)) for n, task in enumerate(TASKS)}
    return {task: each / sum(odds.values()) for task, each in odds.items()}


def telling(terms: Mapping[str, Term], weights: Weights, task: Task) -> str:
    """The person's word that speaks most for `task`, if any does."""
    n = TASKS.index(task)
    pulls = [(weights[name][n] * term.value, term.said) for name, term in terms.items() if name in weights]
    return max(((pull, said) for pull, said in pulls if said and pull > 0), default=(0, ""))[1]


@cache
def fitted() -> Weights:
    return msgspec.json.decode(WEIGHTS.read_bytes(), type=dict[str, tuple[float, float, float, float]])
