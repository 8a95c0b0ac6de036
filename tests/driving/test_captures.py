"""Recordings of the real agy, played through the code that drives it."""

import json
import os
import shlex
import sys
import time
from pathlib import Path

import pytest

from agytui.agy import print_mode
from agytui.agy.acp import AcpSession
from agytui.agy.outcomes import classify
from agytui.agy.print_mode import PrintSession
from agytui.agy.process import Launch
from agytui.agy.queries import ask_quota, list_models
from agytui.agy.session import Nobody
from agytui.conversations.model import Reply, Status, Tool
from agytui.errors import Problem
from tests.rig.shared import SHARED, needs_shared

CAPTURES = SHARED / "agy" / "captures"
PROMPT = [{"type": "text", "text": "Go."}]


def playing(stdout="", stderr="", code=0):
    files = (
        str(next(CAPTURES.glob(f"{name}*"))) if isinstance(name, str) and name else str(name)
        for name in (stdout, stderr)
    )
    player = shlex.join((sys.executable, str(Path(__file__).with_name("replay.py")), *files, str(code)))
    return scripted(f'exec {player} "$@"')


def scripted(script):
    (program := Path.home() / "agy").write_text(f"#!/bin/sh\n{script}")
    program.chmod(0o755)
    return Launch(str(program), (1, 5, 15), Path.home() / ".gemini", (), os.environ)


async def printed(launch, conversation=""):
    session = PrintSession(launch, Path.home(), Nobody())
    await session.open(conversation)
    return await session.prompt(PROMPT), session


def tools(session):
    return [(step.action, step.target, step.status) for step in session.stream.steps if isinstance(step, Tool)]


@needs_shared
async def test_a_normal_run():
    outcome, session = await printed(playing("01"))
    assert (outcome.kind, session.conversation[-4:]) == ("done", "0001")
    assert tools(session) == [("write", "/home/user/project/hello.txt", Status.DONE), ("run", "ls", Status.DONE)]
    assert [step.text for step in session.stream.steps if isinstance(step, Reply)] == ["done\n"]


@needs_shared
async def test_a_subagent_excerpt_shows_its_steps_and_is_no_success():
    outcome, session = await printed(playing("02"))
    assert [tool[0] for tool in tools(session)] == ["agent", "read"]
    assert (tools(session)[0][1], outcome.kind) == ("Command Runner", "empty")


@needs_shared
async def test_a_manual_compaction_needs_no_answer_but_must_be_of_our_conversation():
    assert (await printed(playing("03"), "00000000-0000-4000-8000-000000000004"))[0].kind == "done"
    assert (await printed(playing("03"), "another"))[0].kind == "unknown_conversation"


@needs_shared
async def test_a_spent_quota_gives_its_reset():
    outcome, _ = await printed(playing("04*stdout", "04*stderr", 3))
    assert outcome.kind == "quota"
    assert outcome.resets_at - time.time() == pytest.approx(2 * 3600 + 26 * 60 + 13, abs=30)


@needs_shared
async def test_a_print_timeout():
    assert (await printed(playing("", "05", 3)))[0].kind == "silence"


@needs_shared
async def test_models():
    models = await list_models(playing("01"))
    assert len(models) == len((CAPTURES / "07-models-2026-10-16.tsv").read_text().splitlines())
    assert ("gemini-4-argon-high", "Gemini 4 Argon (High)") in [(model.value, model.name) for model in models]


@needs_shared
async def test_usage_and_its_error(tmp_path):
    def answering(name):
        script = f'case "$*" in *models*) printf "a\\tA\\n";; *) cat "{CAPTURES / name}";; esac'
        return Launch("sh", (1, 5, 14), tmp_path, ("-c", script, "agy"), os.environ)

    assert "gemini-argon-wtu-weekly" in [bucket.id for bucket in await ask_quota(answering("06-usage-1.5.14.json"))]
    with pytest.raises(Problem, match=r"not eligible|could not reach"):
        await ask_quota(answering("usage-1.5.18-error-eligibility.json"))


@needs_shared
async def test_an_agy_that_hangs_after_its_result_has_not_failed(tmp_path, monkeypatch):
    monkeypatch.setattr(print_mode, "_SHUTDOWN_SECONDS", 0.1)
    *lines, result = map(json.loads, next(CAPTURES.glob("01*")).read_text().splitlines())
    result["result"] |= {"status": "ERROR", "error": "Individual quota reached. Resets in 127h44m31s."}  # a stale one
    (tmp_path / "lines").write_text("".join(f"{json.dumps(line)}\n" for line in (*lines, result)))
    hangs = f"trap 'exit 1' TERM; cat '{tmp_path}/lines'; tail -f /dev/null & wait"
    outcome, _ = await printed(scripted(f'case "$*" in *models*) printf "a\\tA\\n";; *) {hangs};; esac'))
    assert outcome.kind == "done"


async def over_acp(launch):
    session = AcpSession(launch, Path.home(), Nobody())
    try:
        await session.open("")
        return await session.prompt(PROMPT), session
    finally:
        await session.close()


@needs_shared
async def test_a_denied_permission_over_acp():
    outcome, session = await over_acp(playing("08"))
    assert (outcome.kind, session.plan, session.process.code) == ("denied", "Antigravity Starter Quota", 0)
    assert tools(session) == [("run", "touch denied.txt", Status.ERROR)]
    assert {"model", "mode"} <= set(session.options) and "compact" in [command.value for command in session.commands]


def turn_with(updates):
    """The recorded session, with these in place of its turn."""
    frames = [json.loads(line) for line in next(CAPTURES.glob("08*")).read_text().splitlines()]
    envelope = frames[7]["message"]
    sent = [{"from": "agent", "message": {**envelope, "params": {**envelope["params"], "update": u}}} for u in updates]
    (Path.home() / "frames").write_text("\n".join(map(json.dumps, (*frames[:7], *sent, frames[-1]))))
    return playing(Path.home() / "frames")


@needs_shared
async def test_retry_notices_do_not_hide_the_final_error():
    notices = (
        "API error (attempt 1): UNAVAILABLE (code 503): No capacity available",
        "FAILED_PRECONDITION (code 400): User location is not supported for the API use.",
        "Agent execution terminated due to error.",
    )
    chunks = [{"sessionUpdate": "agent_message_chunk", "content": {"text": f"\n⚠ {said}\n"}} for said in notices]
    outcome, session = await over_acp(turn_with(chunks))
    assert (outcome.kind, outcome.message, session.stream.steps) == ("eligibility", notices[1], [])


@needs_shared
async def test_tool_updates_over_acp():
    outcome, session = await over_acp(turn_with(map(json.loads, next(CAPTURES.glob("09*")).read_text().splitlines())))
    command, write, edit = session.stream.steps
    assert (outcome.kind, command.exit_code, command.output.strip()) == ("done", 0, "acp-lab-one")
    assert (write.diff, edit.diff.splitlines()) == ("+alpha", ["-alpha", "+beta"])


@pytest.mark.parametrize(
    ("said", "log", "kind"),
    [
        ("Individual quota reached. Contact your administrator to enable overages. Resets in 167h19m48s.", "", "quota"),
        ("Your AI credits balance is too low to continue.", "", "quota"),
        ("RESOURCE_EXHAUSTED (code 429): Resource has been exhausted (e.g. check quota).", "", "capacity"),
        ("You have exhausted your capacity on this model. Resets in 0s.", "", "capacity"),
        ("You have exhausted your capacity on this model. Your quota will reset after 161h39m41s.", "", "quota"),
        ("UNAVAILABLE (code 503): No capacity available for model x on the server", "", "capacity"),
        ("Error: authentication required. Run 'agy' to log in, then retry.", "silent auth failed", "signed_out"),
        ("Error: authentication required.", "keyringAuth: timed out after 10s, skipping keyring auth", "network"),
        ('Eligibility check failed: Post "https://example.invalid": EOF', "", "network"),
        ("Eligibility check failed: Your current account is not eligible for Antigravity, because", "", "eligibility"),
        (
            "Eligibility check failed: not eligible for Antigravity. Verify your account to continue.",
            "",
            "verification",
        ),
        ("This service has been disabled in this account for violation of Terms of Service.", "", "suspension"),
        ("Eligibility check failed: tls: failed to verify certificate: x509: unknown authority", "", "network"),
        ('warning: conversation "x" not found', "", "unknown_conversation"),
        ("panic: runtime error", "", "crash"),
    ],
)
def test_failures_are_told_apart(said, log, kind):
    assert classify(said, log).kind == kind
