"""Drives agy's print mode (`stream-json`): one process a turn, with the prompt on its standard input."""

import json
import re
import time
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from agytui.agy import versions
from agytui.agy.fields import Json, child, children, label, parse_object, text
from agytui.agy.outcomes import Outcome, classify
from agytui.agy.process import TOO_LONG, Launch, Process
from agytui.agy.queries import list_models
from agytui.agy.session import Choice, Listener, Option
from agytui.agy.settings import setting
from agytui.agy.stream import Stream
from agytui.conversations.model import Status
from agytui.conversations.tools import OUTPUT_LIMIT, describe_tool, excerpt
from agytui.errors import Problem
from agytui.text import clean

MODES = ("accept-edits", "plan", "auto")
_STATES = {"DONE": Status.DONE, "ERROR": Status.ERROR}
_SHUTDOWN_SECONDS = 5


class PrintSession:
    def __init__(self, launch: Launch, workspace: Path, listener: Listener) -> None:
        self.conversation = ""
        self.commands: tuple[Choice, ...] = ()
        self.plan = ""
        self.stream = Stream()
        self.process: Process | None = None
        self._launch = launch
        self._workspace = workspace
        self._listener = listener
        self._cancelled = False
        # With no flag, a newer agy starts in Auto. The flag has no value for the mode that asks.
        saved = setting(launch.gemini_dir, "agentMode")
        mode = "accept-edits" if saved or launch.version >= versions.AUTO_BY_DEFAULT else ""
        mode = "plan" if saved == "plan" else mode
        self.options = {"mode": Option("mode", mode, tuple(Choice(name, name) for name in MODES))}

    async def open(self, conversation: str) -> None:
        if self._launch.version < versions.STREAM_JSON:
            raise Problem("This agy is too old to be driven. Run `agy update`.")
        models = await list_models(self._launch)
        self.conversation, self.stream = conversation, Stream()
        self.options = {**self.options, "model": Option("model", "", models)}

    async def choose(self, option: str, value: str) -> None:
        self.options = {**self.options, option: replace(self.options[option], current=value)}

    async def prompt(self, blocks: list[Json]) -> Outcome:
        if any(block["type"] != "text" for block in blocks):
            raise Problem("Print mode takes no images.")
        flags = [f"--{name}={option.current}" for name, option in self.options.items() if option.current]
        if self.conversation:
            flags.append(f"--conversation={self.conversation}")
        formats = "-p=", "--input-format=stream-json", "--output-format=stream-json", f"--add-dir={self._workspace}"
        self._cancelled = False
        process = self.process = await Process.start(self._launch, *formats, *flags, cwd=self._workspace)
        turn = _Turn(self.stream, self.conversation)
        try:
            process.stdin.write(json.dumps({"event": "user", "message": {"content": blocks}}).encode() + b"\n")
            process.stdin.close()
            while not turn.over and (line := await process.stdout.readline()):
                with suppress(Problem):  # not one of its events
                    turn.take(parse_object(line, "a line"))
                self.conversation = self.conversation or turn.conversation
                self._listener.streamed()
        except ValueError:
            return Outcome("error", TOO_LONG)
        finally:
            await process.stop(_SHUTDOWN_SECONDS if turn.result else 0 if turn.over else 1)
            self.process = None
        if self._cancelled:
            return Outcome("cancelled")
        return turn.outcome(None if process.was_ended and turn.result else process.code, process.stderr, process.log())

    async def cancel(self) -> None:
        self._cancelled = True
        if self.process:
            await self.process.stop()

    async def close(self) -> None:
        await self.cancel()


class _Turn:
    """The lines of one run. Its result can repeat an earlier turn's error, so this turn's own steps decide."""

    def __init__(self, stream: Stream, wanted: str) -> None:
        self.conversation = wanted
        self.result: Json = {}
        self._stream = stream
        self._wrong_conversation = False
        self._last = ""

    @property
    def over(self) -> bool:
        return bool(self.result) or self._wrong_conversation

    def take(self, line: Json) -> None:
        self._stream.heard_at = time.monotonic()
        if line.get("event") == "init":
            named = label(line, "conversation_id")
            self._wrong_conversation = self.conversation not in ("", named) or not re.fullmatch(r"[\w-]+", named)
            self.conversation = self.conversation if self._wrong_conversation else named
        self.result = child(line, "result")
        if step := child(line, "step_update"):
            self._step(step)

    def _step(self, step: Json) -> None:
        kind, status = step.get("step_type"), _STATES.get(text(step, "state"), Status.RUNNING)
        if kind == "agent_response":
            if said := text(step, "text_delta"):
                self._stream.say(said)
                self._last = "text"
            if status == Status.DONE:
                self._stream.end_reply()
                self._last = "answer" if self._last == "text" else "call"
        elif kind in ("tool", "subagent"):
            info = child(step, "tool_info")
            agents = [{"Role": agent.get("role")} for agent in children(child(step, "subagent_info"), "subagents")]
            tool = describe_tool(
                self._stream.head(status), label(step, "tool_name"), child(info, "parameters") or {"Subagents": agents}
            )
            output = excerpt(text(info, "output").encode(errors="replace"), OUTPUT_LIMIT)
            error = clean(text(child(info, "error"), "message"))
            self._stream.tool(replace(tool, output=output, error=error, call_id=f"step {step.get('step_index')}"))
            self._last = "tool"
        elif kind == "error_message" or (kind == "checkpoint" and self._last != "answer"):
            self._last = kind

    def outcome(self, code: int | None, stderr: str, log: str) -> Outcome:
        if self._wrong_conversation:
            return Outcome("unknown_conversation", "it began a new one instead, and was stopped")
        reported = [line for line in stderr.splitlines() if line.startswith("AGY_ERROR:")]
        error = clean(text(self.result, "error"))
        if reported:
            with suppress(Problem):
                return classify(clean(text(parse_object(reported[-1][10:], "it"), "short_error")) or reported[-1], log)
            return classify(reported[-1], log)
        if not self.result:
            return classify(stderr or f"exit code {code}", log, "crash" if code else "empty")
        if self.result.get("denied_actions"):
            names = ", ".join(label(action, "action") for action in children(self.result, "denied_actions"))
            return Outcome("denied", f"print mode cannot ask for permission ({names})")
        finished = self._last in ("answer", "checkpoint") and code not in (1, 2, 3)
        if "print timeout" in stderr:
            return classify(stderr, log)
        if finished:
            return Outcome("done")
        return classify(error or stderr, log) if self.result.get("status") != "SUCCESS" else Outcome("empty")
