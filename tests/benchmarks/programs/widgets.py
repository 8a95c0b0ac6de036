"""One widget a block, pruned to 100, with the stream layout and a frozen heap. It is fed lines of JSON on a FIFO."""

import asyncio
import gc
import json
import sys

from textual.app import App
from textual.containers import VerticalScroll
from textual.widgets import Markdown, Static


class Widgets(App):
    CSS = "VerticalScroll { layout: stream; } .card { border: round $primary; }"

    def compose(self):
        yield VerticalScroll()

    def on_ready(self):
        self.run_worker(self.feed())

    async def feed(self):
        view, lines, stream = self.query_one(VerticalScroll), asyncio.StreamReader(), None
        view.anchor()
        with open(sys.argv[1], "r+b", 0) as fifo:
            await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(lines), fifo)
            async for line in lines:
                kind, text = json.loads(line)
                if kind == "delta":
                    stream = stream or Markdown.get_stream(view.children[-1])
                    await stream.write(text)
                elif kind == "filled":
                    gc.freeze()
                else:
                    await view.mount(Static(text, classes="card", markup=False) if kind == "card" else Markdown(text))
                    if len(view.children) > 100:
                        await view.remove_children(view.children[:40])


Widgets().run()
