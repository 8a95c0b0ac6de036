"""Decides what in a conversation is worth a notification."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from agytui import formats
from agytui.config.schema import Config, Occasion
from agytui.continuity.breakers import findings
from agytui.conversations import wording
from agytui.conversations.activity import activity, current_turn, is_answer
from agytui.conversations.gauge import gauge_of
from agytui.conversations.model import Conversation, Status, Step, Tool

FRESH_SECONDS = 5 * formats.MINUTE
"""Anything older is history, although it has only now been read."""
_WAITING = "agy is waiting for your answer"


class Alert(Struct, frozen=True):
    occasion: Occasion | Literal["digest"]
    key: str
    """The same whenever, and by whichever dashboard, the same thing is seen."""
    at: float
    text: str
    """Our own words and figures."""
    detail: str = ""
    """The person's or the model's words: a title or a command."""
    conversation: str = ""
    account: str = ""


def conversation_alerts(conversation: Conversation, config: Config, started: float, now: float) -> list[Alert]:
    """All that the conversation shows since `started`. The same ones come again, with the same keys."""
    since = max(started, now - FRESH_SECONDS)
    if conversation.modified < since - 1:  # a file's time is coarser than the clock
        return []
    found = _occasions(conversation, config, now)
    return [
        Alert(
            occasion,
            f"{occasion} {conversation.id} {mark}",
            at,
            text,
            " · ".join(filter(None, (conversation.title, detail))),
            conversation.id,
        )
        for occasion, mark, at, text, detail in found
        if at >= since
    ]


def _occasions(
    conversation: Conversation, config: Config, now: float
) -> Iterator[tuple[Occasion, object, float, str, str]]:
    turn, state = current_turn(conversation.steps), activity(conversation, now)
    if not turn:
        return
    trips = findings(conversation, config.breakers)
    for trip in trips:
        text = f"Breaker tripped: {trip.rule.replace('-', ' ')}"
        yield "breaker_tripped", (trip.step, trip.at), trip.at, text, trip.evidence
    for step in turn if state.state == "waiting" else ():
        if step.status == Status.WAITING:
            target = step.target if isinstance(step, Tool) else ""
            yield "permission_needed", (step.index, step.at), step.at, _WAITING, target
    if conversation.parent:
        return
    if (gauge := gauge_of(conversation)) and gauge.near and conversation.calls:
        text = f"Compaction is near: {wording.fill(gauge)}"
        yield "compaction_near", len(conversation.compactions), conversation.calls[-1].at, text, ""
    if trips and trips[-1].step > turn[0].index and not is_answer(turn[-1]):  # the trip has told of its end
        return
    took = state.since - turn[0].at
    if state.state in ("failed", "died") or (state.state == "idle" and _ended_by_itself(conversation, turn[-1])):
        how = {"failed": "failed", "died": "was cut off"}.get(state.state, "finished")
        if how != "finished" or took >= config.notifications.shortest_turn:
            text = f"The turn {how} after {formats.span(took)}"
            yield "turn_finished", (turn[0].index, turn[0].at), state.since, text, ""


def _ended_by_itself(conversation: Conversation, last: Step) -> bool:
    """A file also looks idle between two steps, and after the person has cancelled."""
    over = is_answer(last) or conversation.finished_at_step >= last.index
    return over and last.status not in (Status.CANCELED, Status.INTERRUPTED)


def driven_question(conversation: str, now: float) -> Alert:
    return Alert("permission_needed", f"asked {conversation} {now}", now, _WAITING, conversation=conversation)
