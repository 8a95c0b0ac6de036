"""Drives `agy acp`: one long-lived process with one conversation open in it."""

import asyncio
import logging
import re
import time
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from acp import PROTOCOL_VERSION, RequestError
from acp.connection import Connection
from msgspec.structs import replace

from agytui.agy import acp_shapes as shapes
from agytui.agy.fields import Json, child, children, label, text
from agytui.agy.outcomes import Outcome, Refused, classify
from agytui.agy.process import QUICK_SECONDS, TOO_LONG, Launch, Process
from agytui.agy.session import Choice, Listener, Nobody, Option
from agytui.agy.stream import Stream
from agytui.conversations.model import Status
from agytui.text import clean

# A failure is not an error reply, but a message chunk of its own.
_NOTICE = re.compile(r"\n⚠ (.*)\n", re.DOTALL)
_NOT_FINAL = ("API error (attempt", "Agent execution terminated due to error")
_SAFE_ID = re.compile(r"[\w-]{1,128}")
logging.getLogger("acp").addHandler(logging.NullHandler())  # or its complaints would be printed over the screen


class _Lines(asyncio.StreamReader):
    """agy's output, which ends at a line over the limit. The library would read on until memory ran out."""

    def __init__(self, source: asyncio.StreamReader) -> None:
        super().__init__()
        self.overran = False
        self._source = source

    async def readuntil(self, separator: Any = b"\n") -> bytes:
        try:
            return await self._source.readuntil(separator)
        except asyncio.LimitOverrunError:
            self.overran = True
            return b""


class AcpSession:
    """The library's connection is used below its typed layer, which rejects a whole update for one unknown value."""

    def __init__(self, launch: Launch, workspace: Path, listener: Listener) -> None:
        self.conversation = ""
        self.options: dict[str, Option] = {}
        self.commands: tuple[Choice, ...] = ()
        self.plan = ""
        self.stream = Stream()
        self.process: Process | None = None
        self._launch = launch
        self._workspace = workspace
        self._listener = listener
        self._connection: Connection | None = None
        self._lines: _Lines | None = None
        self._notices: list[str] = []
        self._denied = self._cancelled = False
        self._asking: set[asyncio.Task[Json]] = set()

    async def _connect(self) -> None:
        self.process = await Process.start(self._launch, "acp", cwd=self._workspace)
        self._lines = _Lines(self.process.stdout)
        self._connection = Connection(self._handle, self.process.stdin, self._lines)
        abilities = {
            "fs": {"readTextFile": False, "writeTextFile": False},
            "terminal": False,
            "elicitation": {"form": {}},
        }
        client = {"name": "agytui", "version": version("agytui")}
        await self._ask("initialize", protocolVersion=PROTOCOL_VERSION, clientCapabilities=abilities, clientInfo=client)

    @classmethod
    async def identify(cls, launch: Launch, folder: Path) -> tuple[str, str]:
        """The plan, and this run's log. Only for an account that has just signed in: otherwise it starts a sign-in."""
        session = cls(launch, folder, Nobody())
        try:
            await session._connect()
            reply = await session._ask("authenticate", methodId="oauth-personal")
            return shapes.plan(reply), session.process.log() if session.process else ""
        finally:
            await session.close()

    async def open(self, conversation: str) -> None:
        if self._connection is None:
            await self._connect()
        elif self.conversation:
            await self._ask("session/close", sessionId=self.conversation)
        self.conversation, self.stream = "", Stream()
        where: Json = {"cwd": str(self._workspace), "mcpServers": []}
        if conversation:
            reply = await self._ask("session/resume", sessionId=conversation, **where)
        else:
            reply = await self._ask("session/new", **where)
        opened = text(reply, "sessionId") or conversation
        if not _SAFE_ID.fullmatch(opened) or conversation not in ("", opened):
            raise Refused(Outcome("unknown_conversation", f"it opened {clean(opened)!r} instead"))
        self.conversation, self.options, self.plan = opened, shapes.options(reply), shapes.plan(reply)

    async def choose(self, option: str, value: str) -> None:
        reply = await self._ask("session/set_config_option", sessionId=self.conversation, configId=option, value=value)
        self.options = shapes.options(reply)

    async def prompt(self, blocks: list[Json]) -> Outcome:
        """A second prompt during a turn steers it, and agy then answers the first at once."""
        assert self.process
        self._notices, self._denied, self._cancelled = [], False, False
        log_start, first = self.process.log_size(), len(self.stream.steps)
        try:
            reply = await self._ask("session/prompt", None, sessionId=self.conversation, prompt=blocks)
        except Refused as refusal:
            return refusal.outcome
        await asyncio.sleep(0)  # updates that came in the same read
        if self._cancelled or reply.get("stopReason") == "cancelled":
            return Outcome("cancelled")
        if self._notices:
            final = [notice for notice in self._notices if not notice.startswith(_NOT_FINAL)]
            return classify("\n".join(final or self._notices), self.process.log(log_start))
        if self._denied:
            return Outcome("denied")
        silent_command = text(blocks[0], "text").startswith("/")
        return Outcome("done" if len(self.stream.steps) > first or silent_command else "empty")

    async def cancel(self) -> None:
        self._cancelled = True
        if self._connection:
            with suppress(ConnectionError):
                await self._connection.send_notification("session/cancel", {"sessionId": self.conversation})
        for question in self._asking:
            question.cancel()

    async def close(self) -> None:
        if self.process:
            await self.process.stop(patience=2)
        if self._connection:
            with suppress(ConnectionError):
                await self._connection.close()

    async def _ask(self, method: str, seconds: float | None = QUICK_SECONDS, **params: object) -> Json:
        assert self._connection and self.process
        try:
            reply = await asyncio.wait_for(self._connection.send_request(method, params), seconds)
        except RequestError as error:
            raise Refused(classify(clean(str(error)), self.process.log())) from error
        except TimeoutError as error:
            await self.process.stop()
            raise Refused(Outcome("silence", f"no reply to {method}")) from error
        except ConnectionError as error:
            await self.process.stop(patience=1)
            if self._lines and self._lines.overran:
                raise Refused(Outcome("error", TOO_LONG)) from error
            said = self.process.stderr or f"exit code {self.process.code}"
            raise Refused(classify(said, self.process.log(), otherwise="crash")) from error
        return reply if isinstance(reply, dict) else {}

    async def _handle(self, method: str, params: object, notification: bool) -> Json | None:
        fields = params if isinstance(params, dict) else {}
        self.stream.heard_at = time.monotonic()
        if method == "session/update":
            if fields.get("sessionId") == self.conversation or not self.conversation:
                self._update(child(fields, "update"))
            return None
        if method == "session/request_permission":
            return await self._put_to_person(
                asyncio.create_task(self._permit(fields)), {"outcome": {"outcome": "cancelled"}}
            )
        if method == "elicitation/create":
            return await self._put_to_person(asyncio.create_task(self._answer(fields)), {"action": "cancel"})
        if notification:  # of a newer agy
            return None
        raise RequestError.method_not_found(method)

    async def _put_to_person(self, question: asyncio.Task[Json], if_cancelled: Json) -> Json:
        self._asking.add(question)
        try:
            await asyncio.wait([question])
        finally:
            self._asking.discard(question)
            question.cancel()
        self.stream.heard_at = time.monotonic()
        return if_cancelled if question.cancelled() else question.result()

    async def _permit(self, request: Json) -> Json:
        allowed = await self._listener.permit(
            shapes.tool_call(child(request, "toolCall"), self.stream.head(Status.WAITING))
        )
        self._denied = not allowed
        wanted = "allow_once" if allowed else "reject_once"
        chosen = next((option for option in children(request, "options") if option.get("kind") == wanted), None)
        return {
            "outcome": {"outcome": "selected", "optionId": chosen.get("optionId")}
            if chosen
            else {"outcome": "cancelled"}
        }

    async def _answer(self, request: Json) -> Json:
        content = await self._listener.answer(clean(text(request, "message")), shapes.form_fields(request))
        return {"action": "decline"} if content is None else {"action": "accept", "content": content}

    def _update(self, update: Json) -> None:
        said = text(child(update, "content"), "text")
        match update.get("sessionUpdate"):
            case "agent_message_chunk" if notice := _NOTICE.fullmatch(said):
                self._notices.append(clean(notice[1]))
                return
            case "agent_message_chunk":
                self.stream.say(said)
            case "agent_thought_chunk":
                self.stream.say(thinking=said)
            case "tool_call" | "tool_call_update":
                self.stream.tool(shapes.tool_call(update, self.stream.head(Status.RUNNING)))
            case "usage_update":  # a model call has been answered
                self.stream.end_reply()
            case "available_commands_update":
                self.commands = shapes.commands(update)
                self._listener.settings_changed()
                return
            case "current_mode_update" if mode := self.options.get("mode"):
                self.options = {**self.options, "mode": replace(mode, current=label(update, "currentModeId"))}
                self._listener.settings_changed()
                return
            case _:
                return
        self._notices.clear()  # the turn went on, so it was a retry or the model's own words
        self._listener.streamed()
