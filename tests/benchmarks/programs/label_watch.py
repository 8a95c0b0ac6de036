"""A bare watchfiles loop that repaints one label: label_watch.py FOLDER [STEP_MS]"""

import sys

from textual.app import App
from textual.widgets import Label
from watchfiles import awatch


class Watching(App):
    def compose(self):
        yield Label("ready")

    def on_ready(self):
        self.run_worker(self.watch_folder())

    async def watch_folder(self):
        label = self.query_one(Label)
        async for _ in awatch(sys.argv[1]):
            label.update("changed")


Watching().run()
