"""What follows a trip: its checkpoint, its evidence in words, and the ways on."""

from collections.abc import Sequence
from pathlib import Path

from agytui import formats
from agytui.continuity.breakers import LOOPS, Finding
from agytui.continuity.checkpoints.model import Checkpoint
from agytui.continuity.checkpoints.saving import take_unasked
from agytui.conversations.model import Conversation, Prompt, Tool
from agytui.errors import Problem

REASON = "trip: "
_REDIRECTS = {
    "repeated-failure": "Your edits are not changing that failure. Before you edit again, ",
    "cycle": "Do not repeat those calls. Instead, ",
    "thinking": "Stop deliberating, and ",
}


def save(workspace: Path, reason: str, conversation: str) -> str:
    """An automatic checkpoint, and a sentence on how it went. Nothing if those are turned off."""
    try:
        saved = take_unasked(workspace, reason, conversation)
    except Problem as problem:
        return f"No checkpoint was saved: {problem}"
    return saved_as(saved) if saved else ""


def saved_as(checkpoint: Checkpoint) -> str:
    return f"The files at that point are saved as checkpoint {checkpoint.id}."


def reason(trip: Finding) -> str:
    return REASON + trip.evidence


def spend(trip: Finding) -> str:
    tokens = f"{formats.tokens(trip.tokens)} tokens"
    if trip.rule in LOOPS:
        return f"The loop cost {tokens} over steps {trip.first_step}–{trip.last_step}."
    return f"Steps {trip.first_step}–{trip.last_step} cost {tokens}."


def redirection(trip: Finding) -> str:
    """The start of a prompt, for the person to finish."""
    return f"You were stopped: {trip.evidence}. {_REDIRECTS.get(trip.rule, 'Say what is left to do, and only ')}"


def stands(trip: Finding, conversation: Conversation) -> bool:
    """No prompt has come since."""
    return not conversation.turns or conversation.turns[-1] < trip.step


def calls_behind(trip: Finding, conversation: Conversation) -> list[Tool]:
    return [
        step for step in conversation.steps if isinstance(step, Tool) and trip.first_step <= step.index <= trip.step
    ]


def before_turn(trip: Finding, conversation: Conversation, checkpoints: Sequence[Checkpoint]) -> Checkpoint | None:
    """The newest that is older than every tool call of the turn that tripped."""
    began = trip.at
    for step in reversed(conversation.steps):
        if step.index <= trip.step:
            if isinstance(step, Prompt):
                break
            began = step.at if isinstance(step, Tool) else began
    return next((checkpoint for checkpoint in checkpoints if checkpoint.at <= began), None)
