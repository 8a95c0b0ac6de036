"""A bare label that shows the last 100 characters of the deltas from the program in AGYTUI_AGY."""

import asyncio
import json
import os

from textual.app import App
from textual.widgets import Label


class Piped(App):
    CSS = "Label { width: 100%; height: 1; }"

    def compose(self):
        yield Label("ready", markup=False)

    def on_ready(self):
        self.run_worker(self.read())

    async def read(self):
        label, pipe = self.query_one(Label), asyncio.subprocess.PIPE
        agy = await asyncio.create_subprocess_exec(os.environ["AGYTUI_AGY"], "acp", stdin=pipe, stdout=pipe)
        agy.stdin.write(b'{"id": 1, "method": "session/prompt"}\n')
        text = ""
        async for line in agy.stdout:
            text += json.loads(line)["params"]["update"]["content"]["text"].replace("\n", " ")
            label.update(text[-100:], layout=False)


Piped().run()
