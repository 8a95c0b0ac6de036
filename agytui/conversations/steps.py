"""Decodes a row of `steps`."""

from google.protobuf.message import DecodeError

from agytui.conversations import schema_pb2 as pb
from agytui.conversations.model import Checkpoint, Failure, Note, Prompt, Reply, Step, StepType
from agytui.conversations.tools import decode_tool
from agytui.text import clean, one_line

_LAST_SECOND = 2**35  # beyond this a date cannot be shown


def seconds(time: pb.Time) -> float:
    whole = time.seconds
    return whole + time.nanos / 1e9 if 0 <= whole < _LAST_SECOND and time.nanos >= 0 else 0.0


def decode_step(index: int, kind: int, status: int, payload: bytes) -> Step:
    try:
        return _decode(index, kind, status, pb.Step.FromString(payload))
    except DecodeError:
        return Note(index, status, 0, None, f"Step {index} is damaged and cannot be shown.")


def _decode(index: int, kind: int, status: int, step: pb.Step) -> Step:
    metadata = step.metadata
    head = index, status, seconds(metadata.created), seconds(metadata.completed) or None
    if metadata.HasField("tool_call"):
        return decode_tool(Step(*head), step)
    match kind:
        case StepType.PROMPT:
            said = step.user_input
            return Prompt(*head, clean(said.text or b"".join(item.text for item in said.items) or said.query))
        case StepType.REPLY:
            planner = step.planner
            return Reply(
                *head,
                text=clean(planner.text or planner.modified_text),
                thinking=clean(planner.thinking),
                thinking_tokens=metadata.usage.thinking,
                thinking_seconds=seconds(planner.thinking_time),
                calls_tools=bool(planner.tool_calls),
            )
        case StepType.FAILURE:
            error = step.error_message.error
            details = b"\n".join(filter(None, (error.message, error.brief, error.details, *error.rpc_details)))
            return Failure(
                *head,
                message=_gist(clean(error.brief or error.message)),
                details=clean(details),
                code=error.code,
                fatal=step.error_message.shown_to_user,
            )
        case StepType.CHECKPOINT:
            saved = step.checkpoint
            return Checkpoint(
                *head,
                title_only=saved.intent_only,
                title=one_line(clean(saved.title or saved.intent).partition("\n")[0]),
                summary=_summary(clean(b"\n\n".join(filter(None, (saved.summary, saved.code_summary))))),
                failed=saved.failed,
                requests=clean(b"\n".join((*saved.requests, *saved.newer_requests))),
            )
        case StepType.SYSTEM:
            return Note(*head, clean(step.system_message.sent.text or step.system_message.text))
        case StepType.EPHEMERAL | StepType.HISTORY:
            return Step(*head)
    return Note(*head, f"A step of type {kind}, which this release does not know.")


def _gist(error: str) -> str:
    """The server's sentence, out of `Error 429, Message: <sentence>, Status: ...`."""
    return one_line(error.split("Message: ", 1)[-1].partition(", Status: ")[0], 400)


def _summary(text: str) -> str:
    return text.replace("<summary>", "").replace("</summary>", "").strip()
