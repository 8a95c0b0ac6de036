"""A breaker's trip with the ways on from it, and the re-grounding note."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path

from rich.text import Text

from agytui import formats
from agytui.accounts.pool import PLAIN_AGY
from agytui.agy.hook_file import has_hook
from agytui.config.loading import current_config
from agytui.continuity import regrounding, trips
from agytui.continuity.breakers import Finding
from agytui.continuity.checkpoints.model import Checkpoint
from agytui.continuity.checkpoints.saving import listed
from agytui.conversations import database
from agytui.conversations.model import Conversation, Tool
from agytui.errors import Problem
from agytui.supervisor.driving import prompts
from agytui.supervisor.driving.guard import is_fresh, latest_trip
from agytui.supervisor.view import last_compaction
from agytui.text import one_line
from agytui.ui.dialogs import Choice, Dialog
from agytui.ui.flows import driving
from agytui.ui.flows.desk import Desk
from agytui.ui.flows.reading import read_conversation

_SHOWN_CALLS = 6
_SHOWN_OUTPUT = 3
_WIDTH = 66


async def review(desk: Desk) -> None:
    conversation = await _on_screen(desk)
    trip = await asyncio.to_thread(latest_trip, conversation)
    if trip is None:
        raise Problem("No breaker has tripped in this conversation.")
    workspace, now = _workspace(desk, conversation), time.time()
    saved, earlier = await asyncio.to_thread(_checkpoints, trip, conversation, workspace, now)
    body = [
        Text(trip.evidence, "bad"),
        Text(trips.spend(trip)),
        Text(),
        *_evidence(trip, conversation),
        Text(),
        Text(_state(desk, trip, conversation)),
        *([Text(saved, "muted")] if saved else ()),
    ]
    choices = [Choice("c", "continue"), Choice("d", "redirect")] if trips.stands(trip, conversation) else []
    if earlier:
        choices.append(Choice("r", f"restore files to {formats.clock(earlier.at, now)}"))
    match await desk.interrupt(f"Breaker tripped · {formats.clock(trip.at, now)}", body, choices):
        case "c" if _running(desk):
            desk.tell("The turn goes on.")
        case "c":
            await _draft(desk, conversation, prompts.CONTINUE)
        case "d":
            await _draft(desk, conversation, trips.redirection(trip))
        case "r" if earlier and workspace:
            await desk.run("checkpoints.restore", workspace, earlier.id)


async def reground(desk: Desk) -> None:
    conversation = await _on_screen(desk)
    if not (note := await asyncio.to_thread(regrounding.note, conversation)):
        raise Problem("The agent has read and changed no file here, so there is nothing to remind it of.")
    if last_compaction(conversation) is None:
        raise Problem("This conversation has not been compacted, so the agent still has all of it.")
    body = [Text(line, "muted" if line.startswith(" ") else "") for line in note.split("\n")]
    choices = [Choice("y", "copy"), *([] if _in_plain_agy(desk, conversation) else [Choice("i", "put in the prompt")])]
    if await desk.ask(Dialog("Re-grounding note", body, choices)) == "i":
        await _draft(desk, conversation, f"{note}\n\n")
    else:
        _copy(desk, note)


async def _on_screen(desk: Desk) -> Conversation:
    """As its file now is: a turn can trip before the screen has caught up."""
    if desk.scene.viewed is None:
        raise Problem("There is no conversation on the screen.")
    shown = desk.scene.viewed.conversation
    written = database.signature(shown.path)
    if written is None or (written.settled and written.modified == shown.modified):
        return shown
    return await read_conversation(shown.path)


def _workspace(desk: Desk, conversation: Conversation) -> Path | None:
    if desk.scene.is_driven:
        return desk.driver.link.workspace
    return Path(conversation.workspace) if conversation.workspace else None


def _checkpoints(
    trip: Finding, conversation: Conversation, workspace: Path | None, now: float
) -> tuple[str, Checkpoint | None]:
    """What was saved at the trip, and the one to go back to. A watched turn with no hook gets its checkpoint here."""
    if workspace is None:
        return "", None
    known = listed(workspace)
    own = [one for one in known if one.conversation == conversation.id and one.reason.startswith(trips.REASON)]
    if taken := next((one for one in reversed(own) if one.at >= trip.at), None):
        saved = trips.saved_as(taken)
    else:
        saved = trips.save(workspace, trips.reason(trip), conversation.id) if is_fresh(trip, conversation, now) else ""
    return saved, trips.before_turn(trip, conversation, known)


def _evidence(trip: Finding, conversation: Conversation) -> list[Text]:
    calls = trips.calls_behind(trip, conversation)
    lines = [_call(tool, conversation.workspace) for tool in calls[-_SHOWN_CALLS:]]
    if calls and trip.rule == "repeated-failure":
        said = [line for line in calls[-1].output.split("\n") if any(map(str.isalnum, line))]
        lines += (Text(f"      {one_line(line, _WIDTH - 6)}", "muted") for line in said[-_SHOWN_OUTPUT:])
    return lines or [Text("No tool was called.", "muted")]


def _call(tool: Tool, workspace: str) -> Text:
    failed = tool.failed or tool.failure_mark
    target = tool.target if tool.action == "run" else formats.short_path(tool.target, workspace)
    mark = ("✗ ", "bad") if failed else ("✓ ", "good")
    verb = tool.name if tool.action == "other" else tool.action
    return Text.assemble((f"{tool.index:>3} ", "muted"), mark, f"{verb:<5} ", one_line(target, _WIDTH - 12))


def _state(desk: Desk, trip: Finding, conversation: Conversation) -> str:
    if not trips.stands(trip, conversation):
        return "The conversation has gone on since."
    if not _running(desk):
        return "The turn has ended."
    if desk.scene.is_driven and desk.driver.busy:
        return desk.scene.keys.fill("The turn is still running; {cancel} cancels it.")
    with suppress(Problem):
        if has_hook(PLAIN_AGY.gemini_dir) and current_config().breakers.enabled:
            return "The hook should stop the turn. If agy goes on, press Esc there."
    return desk.scene.keys.fill(
        "The turn is still running in agy: press Esc there. The hook ({connect}) can stop such turns for you."
    )


def _running(desk: Desk) -> bool:
    """A turn that we have cancelled can look unfinished in its file."""
    if desk.scene.is_driven and desk.driver.link.session:
        return desk.driver.busy
    state = desk.scene.activity(time.time())
    return bool(state and state.busy)


def _in_plain_agy(desk: Desk, conversation: Conversation) -> bool:
    return not desk.scene.is_driven and bool(conversation.writer)


async def _draft(desk: Desk, conversation: Conversation, text: str) -> None:
    """Nothing is sent until the person sends it."""
    moved_on = desk.scene.viewed is None or desk.scene.viewed.conversation.path != conversation.path
    if moved_on or _in_plain_agy(desk, conversation):
        return _copy(desk, text)
    if not desk.scene.is_driven:
        try:
            await driving.resume(desk)
        except Problem as problem:
            desk.tell(str(problem), "warn")
            return _copy(desk, text)
    desk.box.offer(text)
    return desk.box.enter()


def _copy(desk: Desk, text: str) -> None:
    desk.app.copy_to_clipboard(text)
    desk.tell("Copied. Paste it into agy.")
