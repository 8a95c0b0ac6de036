"""What each turn cost, and on what."""

import sqlite3
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct

from agytui import formats
from agytui.conversations.database import Unreadable
from agytui.conversations.reader import read_prompts
from agytui.ledger.periods import Period
from agytui.ledger.queries import newest_files
from agytui.ledger.reports import TOPMOST, WITHIN
from agytui.text import one_line

_OWN = "kind NOT IN ('retry', 'summary')"
_ALL = "input + cache_read + output"
_SUMS = f"""SELECT conversation, turn, turn_at, sum(kind = 'reply'), sum(({_OWN}) * input), sum(({_OWN}) * cache_read),
    sum(({_OWN}) * (output - thinking)), sum(({_OWN}) * thinking), sum((kind = 'retry') * ({_ALL})),
    sum((kind = 'summary') * ({_ALL})) FROM calls WHERE {WITHIN} GROUP BY 1, 2, 3"""


class Cost(NamedTuple):
    """Tokens. The parts do not overlap."""

    input: int = 0
    cache_read: int = 0
    answer: int = 0
    thinking: int = 0
    retries: int = 0
    subagents: int = 0
    compaction: int = 0


class TurnCost(Struct):
    conversation: str
    title: str
    path: str
    """Empty if the file is gone."""
    step: int
    """The prompt's."""
    at: float
    """The time of its first call, which tells it from a turn that took its place after a rewind."""
    calls: int = 0
    cost: Cost = Cost()
    estimated: int = 0
    """How much of the cost is of compactions whose tokens agy did not report."""
    estimated_in: frozenset[str] = frozenset()
    prompt: str = ""

    @property
    def total(self) -> int:
        return sum(self.cost)

    def figure(self, part: str) -> str:
        """The total or a part of the cost, as people read it."""
        count = self.total if part == "total" else getattr(self.cost, part)
        rough = part in self.estimated_in or (part == "total" and self.estimated > 0)
        return formats.roughly(formats.tokens(count), rough)


_Key = tuple[int, int, float]
"""A conversation's key, a prompt's step, and the turn's time."""


def turn_costs(db: sqlite3.Connection, period: Period) -> list[TurnCost]:
    """Dearest first. Only calls within the period count, and a subagent's go to the turn that it worked in."""
    tops = {key: (top, id_, title) for key, top, id_, title in db.execute(
        f"{TOPMOST} SELECT top.key, c.key, c.id, c.title FROM top JOIN conversations c USING (id)"
    )}  # fmt: skip
    sums = db.execute(_SUMS, period).fetchall()
    unreported = db.execute(
        f"SELECT conversation, at, tokens FROM compactions WHERE {WITHIN} AND tokens_estimated", period
    ).fetchall()
    parents = {tops[key][0] for key, *_ in sums if tops[key][0] != key}
    starts = _turn_starts(db, parents | {tops[key][0] for key, *_ in unreported})
    files = newest_files(db)
    turns: dict[_Key, TurnCost] = {}

    def turn_of(key: _Key) -> TurnCost:
        top, id_, title = tops[key[0]]
        return turns.get(key) or turns.setdefault(key, TurnCost(id_, title, files.get(top, ""), *key[1:]))

    def running_at(conversation: int, at: float) -> _Key:
        began = starts.get(conversation) or [(at, -1)]
        at, step = began[max(0, bisect_right(began, at, key=lambda start: start[0]) - 1)]
        return conversation, step, at

    for key, step, at, calls, *own, retries, compaction in sums:
        if tops[key][0] == key:
            turn = turn_of((key, step, at))
            turn.calls += calls
            turn.cost = _added(turn.cost, Cost._make((*own, retries, 0, compaction)))
        else:
            turn = turn_of(running_at(tops[key][0], at))
            turn.cost = _added(turn.cost, Cost(subagents=sum(own) + retries + compaction))
    for key, at, tokens in unreported:
        turn = turn_of(running_at(tops[key][0], at))
        part = "compaction" if tops[key][0] == key else "subagents"
        turn.cost = _added(turn.cost, Cost(**{part: tokens}))
        turn.estimated_in |= {part}
        turn.estimated += tokens
    return sorted(turns.values(), key=lambda turn: (-turn.total, turn.at))


def add_prompts(turns: Iterable[TurnCost]) -> None:
    """From agy's files, since the ledger holds none."""
    by_file: defaultdict[str, list[TurnCost]] = defaultdict(list)
    for turn in turns:
        by_file[turn.path].append(turn)
    by_file.pop("", None)
    for path, wanted in by_file.items():
        with suppress(Unreadable):
            prompts = read_prompts(path, [turn.step for turn in wanted])
            for turn in wanted:
                if (prompt := prompts.get(turn.step)) and prompt.at <= turn.at:  # or else it came after a rewind
                    turn.prompt = one_line(prompt.text)


def _added(one: Cost, other: Cost) -> Cost:
    return Cost(*map(sum, zip(one, other, strict=True)))


def _turn_starts(db: sqlite3.Connection, conversations: set[int]) -> dict[int, list[tuple[float, int]]]:
    starts: defaultdict[int, list[tuple[float, int]]] = defaultdict(list)
    if conversations:
        listed = ", ".join(map(str, conversations))
        query = f"SELECT DISTINCT conversation, turn_at, turn FROM calls WHERE conversation IN ({listed}) ORDER BY 2"
        for key, at, step in db.execute(query):
            starts[key].append((at, step))
    return starts
