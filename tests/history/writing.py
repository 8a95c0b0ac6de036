"""Writes conversations with a workspace, prompts, tools and compactions, at chosen times."""

import os
import time
from datetime import date, datetime, timedelta

from tests.rig.rows import Builder, encode, usage


def noon(days_ago):
    return datetime.combine(date.today() - timedelta(days_ago), datetime.min.time()).timestamp() + 12 * 3600


class Writer(Builder):
    def __init__(self, path, started=None, parent=None, workspace="/work/shop", model="gemini-4-carbon", role=None):
        super().__init__(path, started or time.time() - 600)
        self.model, self.window, self.answers = model, 0, 0
        about = {1: workspace and {1: f"file://{workspace}"}, 5: parent, 8: role and {2: role}}
        self.db.execute("UPDATE trajectory_metadata_blob SET data = ?", (encode(about),))

    def answer(self, fresh=100, cached=0, output=10, thinking=0, text="Done.", failed=None, **options):
        """`failed` is the input of an attempt that failed first."""
        self.answers += 1
        spent = {**usage(fresh, cached, output, f"{self.path.stem} {self.answers}"), 9: thinking}
        attempts = failed and [{2: usage(failed, output=0), 3: "busy"}, {2: spent}]
        options = {"used": fresh + cached, "start": self.window, "model": self.model, **options}
        return self.reply(spent, text, attempts=attempts, **options)

    def turn(self, prompt, fresh=100, **options):
        step = self.prompt(prompt)
        self.answer(fresh, **options)
        return step

    def read(self, path, content):
        return self.tool("view_file", {"AbsolutePath": str(path)}, content)

    def edit(self, path, old, new):
        arguments = {"TargetFile": str(path), "TargetContent": old, "ReplacementContent": new}
        return self.tool("replace_file_content", arguments)

    def run(self, command, output, code=0):
        said = f"The command exited with code {code}.\nOutput:\n{output}"
        return self.tool("run_command", {"CommandLine": command}, said)

    def summary(self, text, tokens=None, seconds=70, requests=None):
        """The next answer's window starts here. Without `tokens`, no usage is reported."""
        self.now += 1
        metadata = {8: {1: int(self.now) + seconds, 2: int((self.now + 0.001) % 1 * 1e9)}}
        metadata[9] = tokens and usage(tokens, output=0)
        self.window = self.step(23, {30: {5: text, 19: requests}}, metadata=metadata)
        self.now += seconds
        return self.window

    def close(self):
        super().close()
        os.utime(self.path, (min(self.now, time.time() - 5),) * 2)
        return self.path

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
