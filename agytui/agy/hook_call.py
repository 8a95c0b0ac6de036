"""What agy sends to a `PreInvocation` hook, and what the hook can answer."""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

from agytui.agy.fields import Json, number, text
from agytui.errors import Problem

EVENT = "PreInvocation"
TIMEOUT_SECONDS = 30
DRIVEN = "AGYTUI_DRIVEN"
"""Set to 1 in the environment of an agy that agytui drives."""
_MOST_WORKSPACES = 8


class Invocation(NamedTuple):
    """A model call that is about to be made."""

    conversation: str
    starts_turn: bool
    steps: int
    """How many the conversation has. Its file can be a moment behind."""
    workspaces: tuple[Path, ...]
    gemini_dir: Path | None


def parse_invocation(fields: Json) -> Invocation:
    conversation = text(fields, "conversationId") or os.environ.get("ANTIGRAVITY_CONVERSATION_ID", "")
    if text(fields, "hookEventName") not in ("", EVENT) or not re.fullmatch(r"[\w-]{1,100}", conversation):
        raise Problem(f"this is not a {EVENT} call for a conversation")
    listed = fields.get("workspacePaths")
    named = listed[:_MOST_WORKSPACES] if isinstance(listed, list) and listed else [fields.get("cwd")]
    return Invocation(
        conversation,
        starts_turn=number(fields, "invocationNum") == 0,
        steps=int(number(fields, "initialNumSteps") or 0),
        workspaces=tuple(Path(name) for name in named if isinstance(name, str) and _is_path(name)),
        gemini_dir=_gemini_dir(text(fields, "artifactDirectoryPath") or text(fields, "transcriptPath"), conversation),
    )


def _gemini_dir(inside: str, conversation: str) -> Path | None:
    """From `<gemini_dir>/<product>/brain/<conversation>/...`. The product that it names can be the wrong one."""
    brain, found, _ = inside.rpartition(conversation)
    parents = Path(brain).parents
    return parents[1] if found and _is_path(brain) and len(parents) > 1 else None


def _is_path(name: str) -> bool:
    return os.path.isabs(name) and not re.search("[\0\ud800-\udfff]", name)


def stop(reason: str) -> str:
    """The turn ends before the model is called, with `reason` on agy's screen."""
    return json.dumps({"injectSteps": [{"errorMessage": {"userMessage": reason}}], "terminationBehavior": "terminate"})


def inject(note: str) -> str:
    """As a system message, which stays in the history and does not pass for the person's words."""
    return json.dumps({"injectSteps": [{"systemMessage": {"systemMessage": note}}]})
