"""What routing learns from the person's own choices and from how turns ended."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from agytui.continuity.classifier.task_cues import Task
from agytui.continuity.planning.models import Tier

STRUGGLES = ("tripped", "cancelled", "empty")
_REMEMBERED, _JUDGED = 30, 6
_PICKED, _LEFT_ALONE, _HABIT = 3, 1, 6
_ENOUGH_STRUGGLES = 2


class Sent(Struct, frozen=True):
    """A turn as routing saw it. It has none of the prompt's text."""

    at: float
    task: Task
    model: str
    """The key of the model that it ran on."""
    tier: Tier
    effort: str = ""
    overrode: bool = False
    """Another model was proposed."""
    picked: bool = False
    """The person had just chosen this one, and not by taking a proposal."""
    conversation: str = ""
    outcome: str = ""


class Usual(NamedTuple):
    model: str
    effort: str


def usual(journal: Sequence[Sent], task: Task) -> Usual | None:
    """The model that the person keeps using for this class instead of the proposal: picked twice, or kept six times."""
    votes: dict[str, int] = defaultdict(int)
    for sent in reversed([sent for sent in journal if sent.task == task][-_REMEMBERED:]):
        if sent.overrode and sent.outcome not in STRUGGLES:
            votes[sent.model] += _PICKED if sent.picked else _LEFT_ALONE
            if votes[sent.model] >= _HABIT:  # newest first, so that a change of mind wins
                newest = next(s for s in reversed(journal) if (s.task, s.model) == (task, sent.model))
                return Usual(sent.model, newest.effort)
    return None


def struggles(journal: Sequence[Sent], task: Task, tier: Tier) -> bool:
    """Whether half of the recent turns of this class on this tier were stopped, or done again on a stronger model."""
    recent = [pair for pair in zip(journal, (*journal[1:], None), strict=False) if pair[0].task == task][-_REMEMBERED:]
    went_badly = [sent.outcome in STRUGGLES or _redone(sent, after) for sent, after in recent if sent.tier == tier]
    return sum(went_badly[-_JUDGED:]) >= max(_ENOUGH_STRUGGLES, len(went_badly[-_JUDGED:]) / 2)


def _redone(sent: Sent, after: Sent | None) -> bool:
    same_work = after and (after.conversation, after.task) == (sent.conversation, sent.task)
    return bool(after and same_work and after.picked and after.tier > sent.tier)
