"""A conversation written call by call, as agy stores it."""

import json
import subprocess

from agytui.config.schema import Breakers
from agytui.continuity.breakers import findings
from agytui.conversations.reader import Reader
from tests.rig.home import PROGRAM
from tests.rig.rows import Builder, encode, usage

FAILS = "FAILED test_cart.py::test_total - assert 4 == 5\n1 failed in 0.21s"


class Chat(Builder):
    """Each tool call follows a reply that costs `COST` tokens."""

    COST = 1_010

    def __init__(self, path, workspace="/shop", started=None, parent=None):
        super().__init__(path, started)
        self.workspace = workspace
        self.db.execute(
            "UPDATE trajectory_metadata_blob SET data = ?", (encode({5: parent, 7: f"file://{workspace}"}),)
        )
        self.edits = self.invocations = 0
        self.ask()

    def ask(self, text="Go."):
        self.invocations = 0
        return self.prompt(text)

    def call(self, name, arguments, result="", thinking=0, status=3):
        self.invocations += 1
        self.step(15, {20: {7: {2: name}}}, metadata={9: usage(1_000) | {9: thinking}})
        return self.tool(name, arguments, result, status=status)

    def run(self, command="pytest", output=FAILS, code=1, **arguments):
        result = f"The command exited with code {code}.\nOutput:\n{output}"
        return self.call("run_command", {"CommandLine": command, **arguments}, result)

    def edit(self, name="cart.py", new=None):
        self.edits += 1
        arguments = {"Path": f"{self.workspace}/{name}", "Target": "old", "Replacement": new or f"try {self.edits}"}
        return self.call("edit_file", arguments, "Edited.")

    def read(self, name="cart.py", content="TEA = 450", **options):
        return self.call("read_file", {"Path": f"{self.workspace}/{name}"}, content, **options)

    def loop(self, rounds=3):
        return [(self.edit(), self.run())[1] for _ in range(rounds)][-1]

    def summary(self, **options):
        return self.step(23, {30: {5: "<summary>Work went on.</summary>"}}, **options)

    @property
    def conversation(self):
        return Reader(str(self.path)).read()

    def trips(self, **limits):
        return [(trip.rule, trip.step) for trip in findings(self.conversation, Breakers(**limits))]

    @property
    def payload(self):
        return {
            "conversationId": self.path.stem,
            "workspacePaths": [str(self.workspace)],
            "invocationNum": self.invocations,
            "initialNumSteps": self._next("steps"),
        }

    def start_hook(self):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen([PROGRAM, "hook"], **pipes)
        process.stdin.write(json.dumps(self.payload).encode())
        process.stdin.close()
        process.stdin = None
        return process
