"""`agy -p`: turns with nobody to ask, reported as text, json or stream-json."""

import asyncio
import os
import sys

from agytui.conversations.gauge import total_usage
from agytui.conversations.model import Checkpoint, Failure, Prompt, Reply, Status, Tool
from agytui.demo.standin import failures, print_input
from agytui.demo.standin.actor import Turn
from agytui.demo.standin.catalog import Model
from agytui.demo.standin.flags import Exit
from agytui.demo.standin.launch import Json, Launch, emit
from agytui.demo.standin.quota import go_duration
from agytui.demo.standin.reports import failed, print_result, tokens
from agytui.demo.standin.session import session_from_flags
from agytui.demo.standin.signin import Identity
from agytui.demo.standin.stdio import interrupted
from agytui.demo.standin.updates import Update
from agytui.formats import HOUR

_TOOLS = ["ask_question", "replace_file_content", "run_command", "view_file", "write_to_file"]
_SHOWN_ARGUMENTS = ("Path", "AbsolutePath", "TargetFile", "CommandLine")
_STEP_TYPES = {Prompt: "user_input", Reply: "agent_response", Failure: "error_message", Checkpoint: "checkpoint"}
_DENIED = (
    'jetski: no output produced — a tool required the "command" permission that headless mode cannot prompt for, '
    "so it was auto-denied."
)


def run(launch: Launch, identity: Identity, model: Model | None, slash_commands: bool) -> int:
    return asyncio.run(_Printer(launch, identity).run(model, slash_commands))


def _warn(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr, flush=True)


class _Printer:
    transport = "print"

    def __init__(self, launch: Launch, identity: Identity) -> None:
        self._launch = launch
        self._timeout = print_input.timeout(launch)
        self._session = session_from_flags(launch, identity, self)
        self._response = ""
        self._active = -1
        self._code = 0
        self._begun = False

    async def run(self, model: Model | None, slash_commands: bool) -> int:
        """The exit code is that of the last turn."""
        try:
            stopped = await interrupted(self._converse(model, slash_commands))
        except Exit as bad_input:
            self._fail(bad_input.code, str(bad_input))
        else:
            if stopped and not self._begun:
                raise KeyboardInterrupt
            if stopped:
                self._fail(1, "interrupted", "interrupted")
        finally:
            await self._session.close()
        return self._code

    async def _converse(self, model: Model | None, slash_commands: bool) -> None:
        session = self._session
        await session.open(model)
        self._begun = True
        about = {"model": session.model.slug} if "model" in self._launch.flags else {}
        mode = "request-review" if session.asks else "always-proceed"
        self._stream(
            "init", about | {"cwd": os.getcwd(), "tools": _TOOLS, "permission_mode": mode}, conversation_id=session.id
        )
        async for blocks in print_input.prompts(self._launch, slash_commands):
            try:
                self._report(await asyncio.wait_for(session.run(blocks), self._timeout))
            except TimeoutError:
                return self._time_out()
        return None

    def _report(self, turn: Turn) -> None:
        self._code = 0
        if turn.error:
            self._fail(3, failures.wording(turn.error), then=failures.agy_error(turn.error, f"{self._session.id}-1"))
        elif turn.stopped:
            self._fail(1, turn.stopped)
        elif turn.denied:
            _warn(_DENIED)
            self._result(response="", denied_actions=[{"action": "command", "display_name": "Bash"}])
        elif turn.stale_error:
            self._result(status="ERROR", error=failures.wording(failures.out_of_quota(2 * HOUR)))
        else:
            if not self._response:
                _warn("warning: run ended with no output and no recorded error")
            self._result()

    def _time_out(self) -> None:
        after = f"print timeout after {go_duration(self._timeout or 0)}"
        _warn(f"[agy] {after} with turn in progress; returning partial output")
        error = f"{after} with the turn still in progress; the response is partial"
        line = failures.agy_error_line(
            short_error=error, status="DEADLINE_EXCEEDED", retryable=False, reason="print_timeout"
        )
        self._fail(3, error, "print_timeout", line)

    def _fail(self, code: int, error: str, reason: str = "error", then: str = "") -> None:
        self._code = code
        _warn(f"error: {error}\n{then}".rstrip())
        self._result(**failed(self._launch, error, reason))

    def _result(self, **fields: object) -> None:
        """Its figures cover the whole conversation, across processes."""
        whole = self._session.read()
        figures = {
            "conversation_id": whole.id,
            "response": self._response,
            "duration_seconds": sum(Update(step).seconds for step in whole.steps),
            "num_turns": sum(isinstance(step, Prompt) for step in whole.steps),
            "usage": tokens(total_usage(whole.calls)),
        }
        print_result(self._launch, **figures | fields)
        self._response = ""

    def _stream(self, event: str, body: Json, **top: object) -> None:
        if self._launch.flags["output-format"] == "stream-json":
            emit({"event": event, **top, event: body})

    def _step(self, index: int, state: str, kind: str, **fields: object) -> None:
        head = {"conversation_id": self._session.id, "step_index": index, "state": state, "step_type": kind}
        self._stream("step_update", head | fields)

    def show(self, update: Update) -> None:
        step, kind = update.step, _STEP_TYPES.get(type(update.step), "system_message")
        ending: Json = {} if isinstance(step, Prompt) else {"duration_seconds": update.seconds}
        if update.usage.total:
            ending["usage"] = tokens(update.usage)
        if isinstance(step, Tool):
            self._show_tool(step, update, ending)
        elif isinstance(step, Reply):
            if update.text:
                self._response += update.text
                self._active = step.index
                self._step(step.index, "ACTIVE", kind, text_delta=update.text)
            if not step.in_flight:
                if self._active == step.index and not self._response.endswith("\n"):
                    self._response += "\n"
                    ending["text_delta"] = "\n"
                self._step(step.index, "DONE", kind, **ending)
        elif not step.in_flight:
            self._step(step.index, "DONE", kind, **ending)

    def _show_tool(self, tool: Tool, update: Update, ending: Json) -> None:
        """With abridged arguments, and no exit code."""
        name, arguments = update.call(self._launch.release)
        if name == "ask_question":
            return None if tool.in_flight else self._step(tool.index, "DONE", "unknown", **ending)
        info: Json = {"name": name, "parameters": {key: arguments[key] for key in _SHOWN_ARGUMENTS if key in arguments}}
        if self._active != tool.index:
            self._active = tool.index
            self._step(tool.index, "ACTIVE", "tool", tool_name=name, tool_info=info)
        if tool.in_flight:
            return None
        if tool.error:
            info["error"] = {"type": "TOOL_ERROR", "message": tool.error}
        elif tool.action == "read":
            info["output"] = f"{len(tool.output.splitlines())} lines, {tool.size} bytes"
        elif tool.action == "run" and tool.output:
            info["output"] = tool.output.replace("\n", "\r\n")
        state = "ERROR" if tool.status == Status.ERROR else "DONE"
        return self._step(tool.index, state, "tool", tool_name=name, tool_info=info, **ending)

    async def permit(self, command: Update) -> bool:
        return False

    async def ask(self, question: str, options: list[str]) -> str | None:
        return None
