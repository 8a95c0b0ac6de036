"""The stand-in, installed in a home folder of its own, and a bare ACP client for it."""

import asyncio
import json
import os
import subprocess
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from agytui.conversations.reader import Reader
from agytui.demo.shop import CART, TEST
from agytui.demo.standin import install, sign_in


class Agy:
    STREAM = ("-p=", "--input-format", "stream-json", "--output-format", "stream-json")

    def __init__(self, root):
        self.home, self.shop, self.dir = root / "home", root / "shop", root / "alice"
        self.home.mkdir(exist_ok=True)
        self.shop.mkdir()
        (self.shop / "cart.py").write_text(CART)
        (self.shop / "test_cart.py").write_text(TEST)
        self.path = install(root / "bin dir")
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "AGY_CLI_FORCE_FILE_TOKEN_STORAGE": "true",
            "STANDIN_RECORD": str(root / "record.jsonl"),
        }
        self.processes = []
        sign_in(self.dir, "alice@example.com", file_mode=True)

    def run(self, *args, stdin="", gemini_dir=None, **env):
        argv = [self.path, f"--gemini_dir={gemini_dir or self.dir}", *args]
        return subprocess.run(
            argv, input=stdin, text=True, capture_output=True, cwd=self.shop, env=self.env | env, timeout=30
        )

    async def start(self, *args, gemini_dir=None):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | {"limit": 2**20}
        process = await asyncio.create_subprocess_exec(
            self.path, "--gemini_dir", gemini_dir or self.dir, *args, cwd=self.shop, env=self.env, **pipes
        )
        self.processes.append(process)
        return process

    async def acp(self, gemini_dir=None, **capabilities):
        client = Client(await self.start("acp", gemini_dir=gemini_dir), self.shop)
        client.greeting = await client.call("initialize", protocolVersion=1, clientCapabilities=capabilities)
        return client

    def buckets(self, **env):
        groups = json.loads(self.run("usage", "--json", **env).stdout)["command"]["data"]["groups"]
        return {bucket["id"]: bucket for group in groups for bucket in group["buckets"]}

    def records(self, event):
        lines = map(json.loads, Path(self.env["STANDIN_RECORD"]).read_text().splitlines())
        return [line for line in lines if line["event"] == event]

    def read(self, conversation, gemini_dir=None):
        return Reader(str((gemini_dir or self.dir) / f"antigravity-cli/conversations/{conversation}.db")).read()


class Client:
    def __init__(self, process, cwd):
        self.process, self.cwd = process, str(cwd)
        self.session = None
        self.frames = []
        """What has arrived since the last request was sent."""
        self._ids = count(1)

    def write(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    def send(self, method, **params):
        self.frames = []
        number = next(self._ids)
        self.write(id=number, method=method, params={"sessionId": self.session, **params})
        return number

    def ask(self, text):
        return self.send("session/prompt", prompt=[{"type": "text", "text": text}])

    async def until(self, wanted):
        while True:
            line = await asyncio.wait_for(self.process.stdout.readline(), 10)
            assert line, await self.process.stderr.read()
            self.frames.append(frame := json.loads(line))
            if wanted(frame):
                return frame

    async def reply(self, number):
        frame = await self.until(lambda frame: frame.get("id") == number)
        return frame["result"] if "result" in frame else frame["error"]

    async def call(self, method, **params):
        return await self.reply(self.send(method, **params))

    async def open(self, method="session/new", **params):
        opened = await self.call(method, cwd=self.cwd, mcpServers=[], **params)
        self.session = opened.get("sessionId")
        return opened

    async def prompt(self, text):
        return await self.reply(self.ask(text))

    async def answer(self, method, **result):
        request = await self.until(lambda frame: frame.get("method") == method)
        self.write(id=request["id"], result=result)
        return request

    async def decide(self, option):
        return await self.answer("session/request_permission", outcome={"outcome": "selected", "optionId": option})

    def updates(self, kind):
        updates = (frame["params"]["update"] for frame in self.frames if frame.get("method") == "session/update")
        return [update for update in updates if update["sessionUpdate"] == kind]

    def text(self, kind="agent_message_chunk"):
        return "".join(update["content"]["text"] for update in self.updates(kind))

    async def finish(self):
        self.process.stdin.close()
        _, errors = await asyncio.wait_for(self.process.communicate(), 20)
        assert (self.process.returncode, errors) == (0, b"")


@pytest.fixture
async def agy(tmp_path, monkeypatch):
    agy = Agy(tmp_path)
    monkeypatch.setenv("HOME", str(agy.home))
    yield agy
    for process in agy.processes:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()


@pytest.fixture
def captures():
    folder = Path(os.environ.get("AGYTUI_SHARED") or Path(__file__).parents[3] / "shared") / "agy" / "captures"
    if not folder.is_dir():
        pytest.skip("the recordings of the real agy are not here; set AGYTUI_SHARED")
    return folder
