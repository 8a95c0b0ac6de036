"""Runs the `PreInvocation` hooks in `hooks.json`, which Google's engine does not."""

import asyncio
import json
import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from agytui.agy.fields import child, children, number, parse_object, text
from agytui.demo.standin.actor import Turn
from agytui.demo.standin.launch import Json, Launch, record
from agytui.errors import Problem

EVENT = "PreInvocation"
_TIMEOUT = 30
_TERMINATES_SINCE = (1, 4, 11)


@dataclass
class Verdict:
    messages: list[str] = field(default_factory=list)
    """For the model."""
    errors: list[str] = field(default_factory=list)
    """For the user."""
    terminate: bool = False


def invocation(launch: Launch, conversation: str, workspaces: Sequence[Path], turn: Turn, steps: int) -> Json:
    brain = launch.folder / "brain" / conversation
    return {
        "hookEventName": EVENT,
        "conversationId": conversation,
        "workspacePaths": [str(workspace) for workspace in workspaces],
        "cwd": str(workspaces[0]),
        "transcriptPath": str(brain / ".system_generated" / "logs" / "transcript.jsonl"),
        "artifactDirectoryPath": str(brain),
        "modelName": turn.slug,
        "invocationNum": turn.invocations,
        "initialNumSteps": steps,
    }


async def before_reply(launch: Launch, workspace: Path, payload: Json) -> Verdict:
    """A hook that fails, takes too long or prints something else is logged and ignored."""
    verdict = Verdict()
    for folder, handler in _handlers(launch, workspace):
        try:
            printed = await _run(folder, handler, payload)
            output = parse_object(printed, "its output") if printed.strip() else {}
        except (OSError, ValueError, Problem) as error:
            launch.log(f"{EVENT} hook failed: {error!r}")
            record("hook", input=payload, error=repr(error))
            continue
        record("hook", input=payload, output=output)
        for step in children(output, "injectSteps"):
            said = (text(step, "userMessage"), text(step, "ephemeralMessage"))
            verdict.messages += filter(None, (*said, text(child(step, "systemMessage"), "systemMessage")))
            verdict.errors += filter(None, [text(child(step, "errorMessage"), "userMessage")])
        verdict.terminate |= output.get("terminationBehavior") == "terminate" and launch.release >= _TERMINATES_SINCE
    return verdict


def _handlers(launch: Launch, workspace: Path) -> Iterator[tuple[Path, Json]]:
    for folder in (launch.gemini_dir / "config", workspace / ".agents"):
        named: Json = {}
        with suppress(OSError, Problem):
            named = parse_object((folder / "hooks.json").read_bytes(), "hooks.json")
        for hook in (child(named, name) for name in named):
            if hook.get("enabled") is not False:
                yield from ((folder, handler) for handler in children(hook, EVENT) if text(handler, "command").strip())


async def _run(folder: Path, handler: Json, payload: Json) -> bytes:
    """Reports differ on whether agy gives the command to a shell, so the stand-in can do either."""
    command = handler["command"]
    argv = shlex.split(command) if os.environ.get("STANDIN_HOOK_ARGV") else ["sh", "-c", command]
    env = os.environ | {"ANTIGRAVITY_CONVERSATION_ID": payload["conversationId"]}
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(*argv, stdin=pipe, stdout=pipe, stderr=pipe, cwd=folder, env=env)
    try:
        async with asyncio.timeout(number(handler, "timeout") or _TIMEOUT):
            printed, _ = await process.communicate(json.dumps(payload).encode())
    finally:
        with suppress(ProcessLookupError):
            process.kill()
    if process.returncode:
        raise Problem(f"exit code {process.returncode}")
    return printed
