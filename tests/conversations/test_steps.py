import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agytui.conversations.model import Checkpoint, Failure, Note, Prompt, Reply, Tool
from agytui.conversations.reader import Reader
from agytui.conversations.steps import decode_step
from agytui.text import clean
from tests.rig.rows import Builder


def steps_of(path, kind):
    return [step for step in Reader(str(path)).read().steps if isinstance(step, kind)]


def test_typed_steps(recorded):
    path = recorded["fix"].path
    assert [step.text for step in steps_of(path, Prompt)] == ["Fix the cart.", "Write that down."]
    assert (steps_of(path, Reply)[0].thinking, steps_of(path, Reply)[0].thinking_tokens) == (
        "Look at the cart first.",
        900,
    )
    read, edit, failed, _, passed, write = steps_of(path, Tool)
    assert (read.action, read.target[-7:]) == ("read", "cart.py")
    assert "def total" in read.output
    assert (edit.added, edit.removed, edit.diff.splitlines()[-1]) == (
        1,
        1,
        "+    return cents - cents * discount // 10",
    )
    assert (failed.exit_code, failed.failed, passed.exit_code, passed.failed) == (1, True, 0, False)
    assert "AssertionError: -1800 != 900\n" in failed.output
    assert (write.action, write.diff, write.added) == ("write", "+# Notes\n+\n+It adds.", 3)


def test_errors_subagents_and_summaries(recorded):
    [fatal] = [step for step in steps_of(recorded["wall"].path, Failure) if step.fatal]
    assert (fatal.code, fatal.message) == (429, "Individual quota reached. Resets in 2h13m7s.")
    assert [(step.code, step.fatal) for step in steps_of(recorded["retry"].path, Failure)] == [(503, False)]
    [agent] = steps_of(recorded["subagent"].path, Tool)
    assert (agent.action, agent.target, agent.details, len(agent.children)) == ("agent", "Reader", "Read it.", 1)
    assert steps_of(recorded["long"].path, Checkpoint)[0].summary == "Read **some** catalog files."
    assert "does not exist" in steps_of(recorded["awkward"].path, Tool)[-1].error


HEADING = "Created At: 2026-11-13T07:27:48-06:00\nCompleted At: 2026-11-13T07:27:48-06:00\n"


@pytest.mark.parametrize(
    ("name", "arguments", "result", "typed", "expected"),
    [
        ("read_file", {"Path": "/a.py"}, "x = 1", None, {"action": "read", "target": "/a.py", "output": "x = 1"}),
        ("read_file", {"Path": "/a.py"}, "Command exited with code 1.", None, {"exit_code": None}),
        (
            "write_file",
            {"Path": "/a", "Content": "one\n\n"},
            "",
            None,
            {"action": "write", "diff": "+one\n+", "added": 2},
        ),
        ("edit_file", {"Path": "/a", "Target": "a\nb", "Replacement": "a\nc"}, "", None, {"diff": " a\n-b\n+c"}),
        (
            "multi_replace_file_content",
            {
                "TargetFile": "/a",
                "ReplacementChunks": [{"TargetContent": n, "ReplacementContent": n * 2} for n in "xy"],
            },
            "",
            None,
            {"action": "edit", "added": 2, "removed": 2},
        ),
        (
            "run_command",
            {"CommandLine": "make"},
            HEADING + "Command exited with code 2.\n\nCommand output:\nboom\r\n",
            None,
            {"target": "make", "exit_code": 2, "output": "boom\n"},
        ),
        (
            "run_command",
            {"CommandLine": "make"},
            "text",
            {28: {6: 3, 21: {1: "typed"}}},
            {"exit_code": 3, "output": "typed"},
        ),
        ("invoke_subagent", {"Role": "Scout", "Prompt": "Look."}, "", None, {"target": "Scout", "details": "Look."}),
        (
            "mcp_db_query",
            {"sql": "x", "toolSummary": "Ask"},
            "3",
            None,
            {"action": "other", "target": "Ask", "output": "3"},
        ),
    ],
)
def test_generic_steps_under_both_sets_of_names(home, name, arguments, result, typed, expected):
    built = Builder(home.root / "a.db")
    built.tool(name, arguments, result, typed)
    [tool] = steps_of(built.close(), Tool)
    assert {key: getattr(tool, key) for key in expected} == expected


def test_long_output_keeps_both_ends(home):
    built = Builder(home.root / "a.db")
    built.tool("run_command", {"CommandLine": "yes"}, "first\n" + "y\n" * 2_000_000 + "last\n")
    [tool] = steps_of(built.close(), Tool)
    assert tool.output.startswith("first\n") and tool.output.endswith("last\n") and "bytes left out" in tool.output
    assert len(tool.output) < 70_000


def test_unknown_and_damaged_steps_say_so():
    assert "type 999" in decode_step(1, 999, 3, b"").text
    assert decode_step(1, 15, 3, b"\xff\xff") == Note(1, 3, 0, None, "Step 1 is damaged and cannot be shown.")


@settings(derandomize=True, database=None, max_examples=300)
@given(st.text() | st.binary())
def test_clean_text_has_no_controls(raw):
    text = clean(raw)
    assert not [char for char in text if char not in "\n\t" and (char < " " or "\x7f" <= char <= "\x9f")]
    assert clean(text.encode()) == text
