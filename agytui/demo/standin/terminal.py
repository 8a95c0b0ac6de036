"""Plain `agy`: a line-based prompt in place of its full-screen interface."""

import asyncio

from agytui.conversations.model import Prompt, Reply, Tool
from agytui.demo.standin import signin
from agytui.demo.standin.catalog import Model
from agytui.demo.standin.flags import Exit
from agytui.demo.standin.launch import Launch
from agytui.demo.standin.prompts import text_blocks
from agytui.demo.standin.session import Session, session_from_flags
from agytui.demo.standin.status_line import show_status
from agytui.demo.standin.stdio import Stdin, interrupted
from agytui.demo.standin.updates import Update
from agytui.text import clean


def converse(launch: Launch, model: Model | None) -> None:
    async def run() -> None:
        await _Terminal(launch).run(model)

    asyncio.run(interrupted(run()))


def _say(text: str) -> None:
    print(clean(text), end="", flush=True)


class _Terminal:
    transport = "tui"

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._stdin = Stdin()
        self._identity: signin.Identity | None = None
        self._session: Session | None = None

    async def run(self, model: Model | None) -> None:
        _say(f"Stand-in for agy {self._launch.version}: a scripted model, not Google's program. /quit leaves.\n")
        self._status("authenticating")
        self._identity = signin.authenticate(self._launch) or await self._sign_in()
        session = self._session = session_from_flags(self._launch, self._identity, self)
        try:
            await session.open(model)
            while True:
                self._status("idle")
                line = await self._input("> ")
                if not line or line.strip() in ("/quit", "/exit"):
                    return
                if line.strip() and (warning := (await session.run(text_blocks(line.strip()))).warning):
                    _say(f"⚠ {warning}\n")
        finally:
            await session.close()

    async def _sign_in(self) -> signin.Identity:
        signin.redeem(self._launch, await self._input(f"{signin.INVITATION}\n"))
        if not (identity := signin.authenticate(self._launch)):
            raise Exit(1, "Error: authentication failed or timed out")
        return identity

    async def _input(self, prompt: str) -> str:
        _say(prompt)
        return await self._stdin.line()

    def _status(self, state: str) -> None:
        show_status(self._launch, state, self._identity, self._session)

    def show(self, update: Update) -> None:
        match update.step:
            case Prompt():
                self._status("working")
            case Reply(in_flight=in_flight, text=text):
                _say(update.text + ("\n" if text and not in_flight else ""))
            case Tool(in_flight=False) as tool:
                _say(f"[{tool.action}{' failed' if tool.failed else ''}] {tool.target}\n")
                self._status("working")

    async def permit(self, command: Update) -> bool:
        answer = await self._input(f"\nRun `{command.arguments['CommandLine']}`? [y/N] ")
        return answer.strip().lower() in ("y", "yes")

    async def ask(self, question: str, options: list[str]) -> str | None:
        return (await self._input(f"\n{question} ({' / '.join(options)}) ")).strip() or None
