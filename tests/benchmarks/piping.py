"""agy's end of an ACP pipe, played by the benchmark, so that it knows the instant at which each delta was sent."""

import asyncio
import json
import shlex
from contextlib import asynccontextmanager, chdir, suppress
from itertools import count

from tests.benchmarks.probe import PROGRAMS

_NUMBERS = count()


class Pipe:
    def __init__(self, conversation):
        self.conversation = conversation
        """The id that a new session gets."""
        self._writer = self._prompt = None
        self._prompts = asyncio.Queue()

    async def serve(self, reader, writer):
        self._writer = writer
        with suppress(asyncio.CancelledError, ConnectionError):
            async for line in reader:
                request = json.loads(line)
                if request["method"] == "session/prompt":
                    self._prompts.put_nowait(request["id"])
                elif "id" in request:
                    self._send(id=request["id"], result={"protocolVersion": 1, "sessionId": self.conversation})
        writer.close()

    async def prompted(self):
        self._prompt = await self._prompts.get()

    def say(self, text):
        update = {"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}}
        self._send(method="session/update", params={"sessionId": self.conversation, "update": update})

    def end_turn(self):
        self._send(id=self._prompt, result={"stopReason": "end_turn"})

    def _send(self, **message):
        self._writer.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")


@asynccontextmanager
async def piped(bench, home, conversation):
    """Installs programs/relay.py as this home's agy."""
    agy, pipe = home / "bin" / "agy", Pipe(conversation)
    agy.parent.mkdir(exist_ok=True)
    agy.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, (bench.python, PROGRAMS / "relay.py")))} "$@"\n')
    agy.chmod(0o755)
    with chdir(home):
        server = await asyncio.start_unix_server(pipe.serve, "agy.sock")
    try:
        yield pipe
    finally:
        server.close()


async def take_up(probe, pipe):
    """Go on with the conversation on the screen, and send a prompt."""
    await probe.after("r", "new line")
    await send_prompt(probe, pipe)


async def type_prompt(probe):
    prompt = f"Proceed{next(_NUMBERS)}."
    await probe.after(prompt, prompt)


async def send_prompt(probe, pipe):
    await type_prompt(probe)
    probe.press("\r")
    await probe.wait(pipe.prompted(), seconds=30)
