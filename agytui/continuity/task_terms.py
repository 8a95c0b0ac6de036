"""A linear model of a prompt's words. `python -m tests.continuity.fit_tasks` writes its weights."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import msgspec

from agytui.continuity.task_cues import Task

WEIGHTS = Path(__file__).with_name("task_terms.json")
TASKS: tuple[Task, ...] = ("edit", "file", "architecture", "debug")
Weights = Mapping[str, Sequence[float]]

_COURTESY = re.compile(
    r"^(?:\W|(?:please|ok(?:ay)?|now|so|and|also|just|can you|could you|let'?s|help me|i (?:want|need) you to)\b"
    r"|好的|请你?|帮我|现在|麻烦|然后)+"
)
_TOKEN = re.compile(r"[a-z']+|[\u4e00-\u9fff?？]")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|s|e)$")
_SCALE, _FIRST, _LAST = 1.2, 0.42, 0.24


def terms(prose: str) -> dict[str, float]:
    """Each word or Chinese character, each pair of them, and the first and the last."""
    bare = re.sub(r"\d+", " num ", _COURTESY.sub("", prose.lower()))
    tokens = [_ENDING.sub("", token) for token in _TOKEN.findall(bare)]
    found = dict.fromkeys((*tokens, *map(" ".join, pairwise(tokens))))
    ends = {f"^{tokens[0]}": _FIRST, f"${tokens[-1]}": _LAST} if tokens else {}
    return dict.fromkeys(found, _SCALE / math.sqrt(max(len(found), 8))) | ends


def chances(found: Mapping[str, float], prior: Mapping[Task, float], weights: Weights) -> dict[Task, float]:
    known = [(weights[term], value) for term, value in found.items() if term in weights]
    odds = {task: math.exp(prior[task] + sum(row[n] * value for row, value in known)) for n, task in enumerate(TASKS)}
    return {task: each / sum(odds.values()) for task, each in odds.items()}


@cache
def fitted() -> Weights:
    return msgspec.json.decode(WEIGHTS.read_bytes(), type=dict[str, list[float]])
