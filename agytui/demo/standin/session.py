"""One open conversation on the engine, whichever way the user talks to it."""

import asyncio
import logging
import os
import sys
import uuid
from collections.abc import Awaitable, Sequence
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any, Protocol, TypeVar

from google.antigravity import hooks, types
from google.antigravity.connections.connection import Connection

from agytui.conversations.model import Context, Conversation, Status, Step
from agytui.conversations.reader import Reader
from agytui.conversations.tools import describe_tool
from agytui.demo.answers import Refusal
from agytui.demo.engine import engine_in
from agytui.demo.model import ScriptedModel
from agytui.demo.standin.actor import Actor, Turn
from agytui.demo.standin.catalog import Model, find_model, models
from agytui.demo.standin.hook_files import before_reply, invocation
from agytui.demo.standin.launch import Json, Launch, record
from agytui.demo.standin.prompts import content, is_compact
from agytui.demo.standin.signin import Identity
from agytui.demo.standin.updates import Follower, Update
from agytui.system import locks

T = TypeVar("T")

_ROOM_FOR_SUMMARY = 600


class Front(Protocol):
    """The user's side of a session."""

    transport: str

    def show(self, update: Update) -> None: ...

    async def permit(self, command: Update) -> bool: ...

    async def ask(self, question: str, options: list[str]) -> str | None: ...


class Session:
    def __init__(self, launch: Launch, identity: Identity, front: Front, workspace: Path, resume: str = "") -> None:
        self.id = resume or str(uuid.uuid4())
        self.launch = launch
        self.model = models(launch.control)[0]
        self.mode = "default"
        self._front = front
        self._workspaces = [workspace, *(Path(name).absolute() for name in launch.flags.given.get("add-dir", ()))]
        self._actor = Actor(launch, workspace, identity.metered, self._halt, self._run_hooks)
        self._scripted = ScriptedModel(self.model.slug, self._actor.answer, self._actor.bill)
        self._follower = Follower(launch.database(self.id))
        self._held, self._engine = AsyncExitStack(), AsyncExitStack()
        self._started: tuple[tuple[str, int], Connection] | None = None
        self._live: Connection | None = None
        self._waiting: list[Sequence[Json]] = []
        self._injected: list[str] = []
        self._halted = asyncio.Event()

    async def open(self, model: Model | None = None) -> list[Update]:
        """Take the presence lock and start the engine. Gives the history."""
        logging.disable()  # the SDK's warnings are not agy's
        os.environ["no_proxy"] = os.environ["NO_PROXY"] = "localhost,127.0.0.1"
        for folder in ("presence", f"brain/{self.id}"):
            (self.launch.folder / folder).mkdir(parents=True, exist_ok=True)
        lock = self._held.enter_context((self.launch.folder / "presence" / f"{self.id}.lock").open("a"))
        with suppress(BlockingIOError):  # agy opens a conversation twice without complaint
            locks.try_lock(lock.fileno())
        context = self.read().context if self.launch.knows(self.id) else None
        self.model = model or find_model(self.launch.control, context.model if context else "") or self.model
        await self._connect(self.launch.control.compact_at)
        return list(self._follower.news(settled=True))

    async def close(self) -> None:
        await self._halt()
        await self._disconnect()
        await self._held.aclose()

    def read(self) -> Conversation:
        return Reader(str(self.launch.database(self.id))).read()

    @property
    def asks(self) -> bool:
        """Whether a command needs the user's permission."""
        skipped = "dangerously-skip-permissions" in self.launch.flags
        return not (skipped or self.mode == "auto" or self.launch.settings.get("toolPermission") == "always-proceed")

    async def run(self, blocks: Sequence[Json]) -> Turn:
        """Take a prompt through to the end of its turn."""
        self._record(blocks)
        self._halted.clear()
        turn = self._actor.turn = Turn(self.model.slug, over=is_compact(blocks))
        limit = self.launch.control.compact_at
        if turn.over and not (limit := _too_tight(self.read().context)):
            return turn
        self._waiting = [blocks]
        try:
            connection = self._live = await self._connect(limit)
            while await self._deliver():
                async for _ in connection.receive_steps():
                    self._catch_up()
                if turn.over:
                    break
        except types.AntigravityCancelledError:
            pass
        except Exception as error:
            if not self._halted.is_set():
                turn.error = turn.error or Refusal(500, "INTERNAL", str(error))
        self._live, turn.over = None, True
        if turn.error or self._halted.is_set():
            await self._disconnect()  # it may take no more prompts after either
        self._catch_up(settled=True)
        return turn

    def steer(self, blocks: Sequence[Json]) -> bool:
        """Add a prompt to the running turn, after the next tool or answer. False if it is too late for that."""
        if self._actor.turn.over or is_compact(blocks):
            return False
        self._record(blocks)
        self._waiting.append(blocks)
        return True

    async def _deliver(self) -> bool:
        """Whether there was a prompt to give to the engine."""
        if not (self._waiting and self._live):
            return False
        await self._live.send(content(self._waiting.pop(0)))
        return True

    async def cancel(self) -> None:
        self._actor.turn.cancelled = True
        await self._halt()

    def end_turn(self) -> None:
        """Let the step in hand finish, but call the model no more."""
        self._actor.turn.over = True

    async def _halt(self) -> None:
        self.end_turn()
        self._halted.set()
        if self._live:
            with suppress(Exception):  # the engine has gone already
                await self._live.cancel()

    async def _run_hooks(self) -> None:
        turn = self._actor.turn
        self._catch_up()
        payload = invocation(self.launch, self.id, self._workspaces, turn, self._follower.finished)
        verdict = await before_reply(self.launch, self._workspaces[0], payload)
        turn.invocations += 1
        self._injected += verdict.messages
        if verdict.terminate:
            turn.stopped = "\n".join(verdict.errors)
            self.end_turn()

    async def _after_tool(self) -> None:
        """At any other moment, a hook's message would make the engine start a turn for it."""
        while self._injected and self._live:
            await self._live.send_trigger_notification(self._injected.pop(0))
        await self._deliver()

    def _record(self, blocks: Sequence[Json]) -> None:
        where = {"gemini_dir": str(self.launch.gemini_dir), "transport": self._front.transport}
        record("prompt", blocks=blocks, conversation=self.id, model=self.model.slug, **where)

    def _catch_up(self, *, settled: bool = False) -> None:
        for update in self._follower.news(settled=settled):
            self._front.show(update)

    async def _connect(self, limit: int) -> Connection:
        """The engine takes its model and its compaction threshold at start, so a change restarts it."""
        wanted = self.model.slug, limit
        if self._started and self._started[0] == wanted:
            return self._started[1]
        await self._disconnect()
        self._scripted.name = self.model.slug
        folder = self.launch.folder
        tools = [*types.BuiltinTools.minimal(), types.BuiltinTools.ASK_QUESTION]
        options: dict[str, Any] = {
            "capabilities": types.CapabilitiesConfig(
                agent_behavior=types.AgentBehavior.INTERACTIVE, enabled_tools=tools
            ),
            # The SDK copies its configuration deeply, and would copy the session along with a bound method.
            "hooks": [
                hooks.pre_tool_call_decide(lambda call: self._decide(call)),
                hooks.post_tool_call(lambda _: self._after_tool()),
                hooks.on_interaction(lambda asked: self._interview(asked)),
            ],
        }
        agent = await self._engine.enter_async_context(
            engine_in(folder, self._scripted, folder / "engine", self._workspaces, self.id, limit, 0, **options)
        )
        self._started = wanted, agent.conversation.connection
        return self._started[1]

    async def _disconnect(self) -> None:
        self._started = None
        with suppress(types.AntigravityExecutionError):  # a signal to the process group has reached it too
            await self._engine.aclose()

    async def _decide(self, call: types.ToolCall) -> types.HookResult:
        if call.name != "run_command" or not self.asks:
            return types.HookResult()
        self._catch_up()
        head = Step(int(str(call.step_id).rpartition(":")[2]), Status.WAITING, 0, None)
        command = Update(describe_tool(head, "run_command", call.args), arguments=call.args)
        if await self._unless_halted(self._front.permit(command)):
            return types.HookResult()
        self._actor.turn.denied = True
        self.end_turn()
        line = call.args["CommandLine"]
        reason = f'permission check failed for unsandboxed "{line}": user denied permission to run command:\n{line}'
        return types.HookResult(allow=False, message=reason)

    async def _interview(self, asked: types.AskQuestionInteractionSpec) -> types.QuestionHookResult:
        self._catch_up()
        responses = []
        for entry in asked.questions:
            said = await self._unless_halted(self._front.ask(entry.question, [option.text for option in entry.options]))
            responses.append(types.QuestionResponse(freeform_response=said or "", skipped=said is None))
        return types.QuestionHookResult(responses=responses)

    async def _unless_halted(self, reply: Awaitable[T]) -> T | None:
        answered, halted = asyncio.ensure_future(reply), asyncio.ensure_future(self._halted.wait())
        try:
            await asyncio.wait((answered, halted), return_when=asyncio.FIRST_COMPLETED)
            return answered.result() if answered.done() else None
        finally:
            answered.cancel()
            halted.cancel()


def _too_tight(context: Context | None) -> int:
    """The engine has no `/compact`, but it compacts a history that outgrows this threshold. 0 if there is none."""
    parts = dict(context.parts if context else ())
    if "tools" not in parts:
        return 0
    return max(sum(parts.values()), parts["tools"] + parts.get("system", 0) + _ROOM_FOR_SUMMARY)


def session_from_flags(launch: Launch, identity: Identity, front: Front) -> Session:
    """In the working folder, with `--conversation` and `--mode`. An unknown id starts a new conversation."""
    wanted = launch.flags["conversation"]
    if wanted and not launch.knows(wanted):
        print(f'warning: conversation "{wanted}" not found', file=sys.stderr)
        wanted = ""
    session = Session(launch, identity, front, Path.cwd(), wanted)
    session.mode = launch.flags["mode"] or launch.settings.get("agentMode") or session.mode
    return session
