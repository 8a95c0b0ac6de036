"""The stand-in agy installed for a person, and a driver with that person at it."""

import asyncio
import json
import os
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import psutil
from keyring.backend import KeyringBackend

from agytui.accounts import manage
from agytui.accounts.pool import MAIN, change_account, load_pool
from agytui.conversations.reader import Reader
from agytui.demo import standin
from agytui.supervisor.driving.driver import Driver
from agytui.supervisor.events import Noticed

ALL_ON = {"quota_refresh": True, "automation": True, "rotation": True, "risk_accepted": True}


class Agy:
    def __init__(self, home, record):
        self.program = standin.install(Path(os.environ["AGYTUI_AGY"]).parent)
        self.workspace = home.path / "my shop"
        self.workspace.mkdir()
        (self.workspace / "cart.py").write_text("TEA = 450\nMUG = 1200\n")
        standin.sign_in(home.gemini, "main@example.com", file_mode=False)
        self._record = record

    @property
    def main(self):
        return load_pool().get(MAIN)

    def add(self, name, **switches):
        account = manage.add(name, "personal")
        standin.sign_in(account.gemini_dir, f"{name}@example.com")
        return change_account(account.id, trouble="", **switches)

    def script(self, *lines, account=None, **control):
        """A line is a dict, or the text of an answer."""
        script = [line if isinstance(line, dict) else {"text": line} for line in lines]
        standin.configure((account or self.main).gemini_dir, script=script, **control)

    def recorded(self, event):
        rows = map(json.loads, self._record.read_text().splitlines()) if self._record.exists() else ()
        return [row for row in rows if row["event"] == event]

    @property
    def prompts(self):
        return [row["blocks"][0]["text"] for row in self.recorded("prompt")]

    def processes(self):
        """Whatever agy started and is still running: they all inherit this variable."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                ours = process.environ().get("STANDIN_RECORD") == str(self._record) and process.pid != os.getpid()
                if ours and process.status() != psutil.STATUS_ZOMBIE:
                    found.append(" ".join(process.cmdline()))
        return found


class Person:
    def __init__(self):
        self.allows = True
        self.asked = []
        self.events = []

    async def permit(self, tool):
        self.asked.append(tool.target)
        return self.allows

    async def answer(self, question, fields):
        self.asked.append(question)
        return {field.key: field.choices[-1].value for field in fields}

    async def allows_credits(self, account):
        self.asked.append("credits")
        return self.allows

    @property
    def notices(self):
        return [
            event.happening.text
            for event in self.events
            if isinstance(event, Noticed) and event.happening.level != "info"
        ]


@asynccontextmanager
async def driving(agy, **options):
    person = Person()
    driver = Driver(person.events.append, agy.workspace, person, **options)
    try:
        yield driver, person
    finally:
        await driver.close()


def stored(driver):
    return Reader(driver.seat.path).read()


async def until(condition, seconds=60):
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.02)


class MemoryKeyring(KeyringBackend):
    priority = 1
    secrets = {}

    def get_password(self, service, username):
        return self.secrets.get((service, username))

    def set_password(self, service, username, password):
        self.secrets[service, username] = password

    def delete_password(self, service, username):
        del self.secrets[service, username]
