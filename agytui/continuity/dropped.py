"""What each compaction dropped: files and names that were in the context before it and are absent after."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from agytui.continuity.changes import changed_files, read_files
from agytui.conversations.model import Checkpoint, Compaction, Conversation, Prompt, Reply, Step, Tool

_DEFINED = re.compile(
    r"\b(?:def|class|function|func|fn|struct|enum|interface|trait) +([A-Za-z_]\w{2,79})(?=\s*[({<:[])"
)
_QUOTED = re.compile(r"`([A-Za-z_]\w{2,79})(?:\(\))?`")
_CODE_LIKE = re.compile(
    r"(?<![\w/.-])(?=\w{4,80}\b)(?:[A-Za-z]+_\w+|[A-Za-z][a-z0-9]+[A-Z][a-z]\w*)\b(?![/-]|\.\w)", re.A
)
_WORD = re.compile(r"\w+", re.ASCII)
_SPOKEN_WEIGHT = 5


class Dropped(NamedTuple):
    """Each list has what mattered most first: files that were changed, and names that were spoken of."""

    compaction: Compaction
    summary: str
    files: list[str]
    names: list[str]
    kept_files: list[str]
    kept_names: list[str]


def dropped_by(conversation: Conversation) -> list[Dropped]:
    """A truncation has no summary and does not say what it cut, so nothing is listed for it."""
    summaries = {step.index: step for step in conversation.steps if isinstance(step, Checkpoint)}
    found: list[Dropped] = []
    start, carried_files, carried_names = 0, list[str](), list[str]()
    for compaction in conversation.compactions:
        summary = summaries.get(compaction.step)
        if compaction.silent or not summary:
            found.append(Dropped(compaction, "", [], [], [], []))
            continue
        before = tuple(step for step in conversation.steps if start <= step.index < summary.index)
        after = f"{summary.summary}\n{summary.requests}"
        words = set(_WORD.findall(after))
        files = list(dict.fromkeys((*_files(replace(conversation, steps=before)), *carried_files)))
        names = list(dict.fromkeys((*_names(before), *carried_names)))
        carried_files = [file for file in files if _names_file(after, file)]
        carried_names = [name for name in names if name in words]
        lost_files = [file for file in files if file not in carried_files]
        lost_names = [name for name in names if name not in words]
        found.append(Dropped(compaction, summary.summary, lost_files, lost_names, carried_files, carried_names))
        start = summary.index
    return found


def _files(part: Conversation) -> list[str]:
    return [file.name for file in (*changed_files(part), *read_files(part))]


def _names(steps: Iterable[Step]) -> list[str]:
    weights = Counter[str]()
    for step in steps:
        for name, weight in _weighted_names(step):
            weights[name] += weight
    return [name for name, _ in weights.most_common()]


def _weighted_names(step: Step) -> Iterator[tuple[str, int]]:
    if isinstance(step, Prompt | Reply):
        yield from ((name, _SPOKEN_WEIGHT) for name in (*_QUOTED.findall(step.text), *_CODE_LIKE.findall(step.text)))
    elif isinstance(step, Tool):
        yield from ((name, _SPOKEN_WEIGHT) for name in _DEFINED.findall(step.diff))
        yield from ((name, 1) for name in _DEFINED.findall(step.output if step.action == "read" else ""))


def _names_file(text: str, path: str) -> bool:
    name = re.split(r"[/\\]", path)[-1]
    return name in text and bool(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-]|\.\w)", text, re.ASCII))
