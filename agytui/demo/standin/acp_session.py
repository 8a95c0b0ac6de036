"""One session as an ACP client sees it: its updates, its questions and its prompts."""

import asyncio
from pathlib import Path

from agytui.conversations.model import Prompt, Reply, Tool
from agytui.demo.standin import acp_shapes as shapes
from agytui.demo.standin.catalog import WINDOW
from agytui.demo.standin.launch import Json, Launch
from agytui.demo.standin.prompts import content
from agytui.demo.standin.rpc import Peer
from agytui.demo.standin.session import Session
from agytui.demo.standin.signin import Identity
from agytui.demo.standin.updates import Update


class AcpSession:
    transport = "acp"

    def __init__(self, launch: Launch, identity: Identity, peer: Peer, cwd: Path, resume: str, forms: bool) -> None:
        self.session = Session(launch, identity, self, cwd, resume)
        self._release = launch.release
        self._peer = peer
        self._forms = forms
        self._announced: set[str] = set()
        self._greeted = self._titled = False
        self._turn: asyncio.Task[Json] | None = None
        self._steered: asyncio.Future[Json] | None = None

    def send(self, kind: str, /, **fields: object) -> None:
        self._peer.notify("session/update", {"sessionId": self.session.id, "update": {"sessionUpdate": kind, **fields}})

    def replay(self, history: list[Update]) -> None:
        for update in history:
            if isinstance(update.step, Prompt):
                self._chunk("user_message_chunk", update.text)
            self.show(update)

    async def prompt(self, blocks: list[Json]) -> Json:
        """A prompt during a turn joins that turn, and the prompt before it is answered at once."""
        content(blocks)  # refuses a bad prompt before it can disturb a turn
        while self._turn and not self._turn.done():
            if self.session.steer(blocks):
                if self._steered:
                    self._steered.set_result({"stopReason": "end_turn"})
                break
            await asyncio.wait([self._turn])
        else:
            self._turn = asyncio.create_task(self._run(blocks))
        steered = self._steered = asyncio.get_running_loop().create_future()
        turn = self._turn
        await asyncio.wait([turn, steered], return_when=asyncio.FIRST_COMPLETED)
        return steered.result() if steered.done() else turn.result()

    async def close(self) -> None:
        await self.session.cancel()
        if self._turn:
            await asyncio.wait([self._turn])
        await self.session.close()

    async def _run(self, blocks: list[Json]) -> Json:
        if not self._greeted:
            self._greeted = True
            commands = [{"name": "compact", "description": "Summarize the conversation to free up context"}]
            self.send("available_commands_update", availableCommands=commands)
            self._context(0)
        turn = await self.session.run(blocks)
        if turn.warning:
            self._chunk("agent_message_chunk", f"\n⚠ {turn.warning}\n")
        reply: Json = {"stopReason": "cancelled" if turn.cancelled else "end_turn"}
        return reply | ({"usage": shapes.prompt_usage(turn.usage)} if turn.usage.total else {})

    def show(self, update: Update) -> None:
        match update.step:
            case Prompt() if not self._titled:
                self._titled = True
                self.send("session_info_update", title=self.session.read().title)
            case Reply():
                self._chunk("agent_thought_chunk", update.thought)
                self._chunk("agent_message_chunk", update.text)
                if update.usage.total and not update.step.in_flight:
                    self._context(update.usage.total)
            case Tool():
                self._tool(shapes.tool_call(update, self._release))

    async def permit(self, command: Update) -> bool:
        call = shapes.tool_call(command, self._release)
        self._tool(call)
        pending = call | {"status": "pending"}
        self.send("tool_call_update", **pending)
        asked = {"toolCall": {"sessionUpdate": "tool_call", **pending}, "options": shapes.PERMISSION_OPTIONS}
        reply = await self._peer.request("session/request_permission", {"sessionId": self.session.id, **asked})
        self.send("tool_call_update", **call)
        match reply:
            case {"outcome": {"outcome": "selected", "optionId": "allow"}}:
                return True
        return False

    async def ask(self, question: str, options: list[str]) -> str | None:
        if not self._forms:
            self._chunk("agent_message_chunk", f"{question}\n" + "".join(f"- {option}\n" for option in options))
            self.session.end_turn()
            return None
        form = shapes.question_form(question, options)
        match await self._peer.request("elicitation/create", {"sessionId": self.session.id, **form}):
            case {"action": "accept", "content": {"answer": str(answer)}}:
                return answer
        return None

    def _tool(self, call: Json) -> None:
        if call["toolCallId"] not in self._announced:
            self._announced.add(call["toolCallId"])
            start = {key: value for key, value in call.items() if key not in ("rawOutput", "content")}
            self.send("tool_call", **start | {"status": "in_progress"})
        if call["status"] != "in_progress":
            self.send("tool_call_update", **call)

    def _chunk(self, kind: str, text: str) -> None:
        if text:
            self.send(kind, content={"type": "text", "text": text})

    def _context(self, used: int) -> None:
        if self._release >= (1, 5, 8):
            self.send("usage_update", used=used, size=WINDOW)
