"""Public OpenHands runs as agy's steps. `uv run python -m tests.continuity.agent_runs` lists their trips."""

import gzip
import json

from msgspec.structs import replace

from agytui.continuity.breakers import findings
from agytui.conversations.model import Conversation, Status, Step
from agytui.conversations.tools import describe_tool, marked
from agytui.text import clean
from tests.rig.shared import SHARED

_EDITOR = {"view": "read_file", "create": "write_file"}


def as_tool(index, call):
    """The runs have no exit codes, and a command's result starts with its echo."""
    arguments, result, error = call["args"], clean(call["result"] or ""), ""
    if call["tool"] == "execute_bash":
        name, arguments = "run_command", {"CommandLine": arguments["command"]}
        result = result.removeprefix(arguments["CommandLine"]).lstrip()
    elif call["tool"] == "str_replace_editor":
        name, arguments = _EDITOR.get(arguments["command"], "edit_file"), {**arguments, "Path": arguments.get("path")}
        error = result if result.startswith("ERROR") else ""
    else:
        name = call["tool"]
    tool = describe_tool(Step(index, Status.DONE, index, None), name, arguments)
    return marked(replace(tool, output=result, error=error), arguments)


def runs():
    with gzip.open(SHARED / "traces" / "agent-runs.jsonl.gz") as lines:
        for run in map(json.loads, lines):
            yield Conversation(run["run"], "", steps=tuple(as_tool(*call) for call in enumerate(run["steps"])))


if __name__ == "__main__":
    for run in runs():
        for trip in findings(run):
            print(f"{run.id}: call {trip.step + 1} of {len(run.steps)}, until {trip.last_step + 1}: {trip.evidence}")
