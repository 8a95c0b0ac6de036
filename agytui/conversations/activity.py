"""What a conversation is doing now."""

from typing import Literal

from msgspec import Struct

from agytui.conversations.model import Checkpoint, Conversation, Failure, Prompt, Reply, Status, Step

SILENCE_LIMIT = 15 * 60
"""The longest compaction on record took ten minutes."""

State = Literal["idle", "working", "waiting", "compacting", "failed", "died", "silent"]


class Activity(Struct, frozen=True):
    state: State
    since: float

    @property
    def busy(self) -> bool:
        return self.state in ("working", "waiting", "compacting")


def activity(conversation: Conversation, now: float) -> Activity:
    """A run that dies leaves its rows unfinished, so those alone do not prove that anything is running."""
    turn = current_turn(conversation.steps)
    if not turn:
        return Activity("idle", conversation.modified)
    last = turn[-1]
    if isinstance(last, Failure) and last.fatal:
        return Activity("failed", last.at)
    # A command can go on in the background after its turn.
    unfinished = [step for step in turn if step.in_flight and step.index > conversation.finished_at_step]
    # After a summary or an error, only a running agy shows that more is to come.
    between_steps = not is_answer(last) and conversation.finished_at_step < last.index and conversation.writer
    if not (unfinished or between_steps):
        return Activity("idle", last.ended or last.at)
    if conversation.writer is False:
        return Activity("died", conversation.modified)
    if conversation.writer is None and now - conversation.modified > SILENCE_LIMIT:
        return Activity("silent", conversation.modified)
    if summary := running_summary(conversation):
        return Activity("compacting", summary.at)
    if waiting := [step for step in unfinished if step.status == Status.WAITING]:
        return Activity("waiting", waiting[0].at)
    return Activity("working", turn[0].at)


def is_answer(step: Step) -> bool:
    """A reply that calls no tool, and so ends its turn."""
    return isinstance(step, Reply) and not step.calls_tools


def current_turn(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """The steps from the newest prompt that agy has taken up."""
    for position in reversed(range(len(steps))):
        if isinstance(steps[position], Prompt) and not steps[position].in_flight:
            return steps[position:]
    return steps


def running_summary(conversation: Conversation) -> Checkpoint | None:
    """The compaction that the file shows as under way, unless its run is known to have died."""
    for step in current_turn(conversation.steps):
        if isinstance(step, Checkpoint) and step.in_flight and not step.title_only and conversation.writer is not False:
            return step
    return None
