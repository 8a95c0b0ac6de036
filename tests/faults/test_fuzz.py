"""Generated input through each of our readers, and through what is worked out from it. None may crash or hang."""

import asyncio
import json
import sys
import time
from contextlib import contextmanager, suppress

from rich.console import Console

from agytui import formats
from agytui.accounts import wording
from agytui.accounts.pool import load_pool
from agytui.accounts.readings import Reading
from agytui.accounts.standing import Facts, bars
from agytui.agy import acp_shapes, hook_call, print_mode
from agytui.agy.acp import AcpSession
from agytui.agy.fields import parse_object
from agytui.agy.outcomes import classify
from agytui.agy.quota import usage_buckets
from agytui.agy.session import Nobody
from agytui.agy.statusline import parse_payload
from agytui.agy.stream import Stream, merge
from agytui.cli.statusline_text import compose
from agytui.config.schema import Breakers
from agytui.continuity import hook, regrounding, trail
from agytui.continuity.dropped import dropped_by
from agytui.continuity.handoff.brief import brief
from agytui.continuity.planning import models
from agytui.conversations import database
from agytui.conversations import schema_pb2 as pb
from agytui.conversations.markdown import to_markdown
from agytui.conversations.reader import Reader
from agytui.errors import Problem
from agytui.supervisor.driving.guard import Guard
from agytui.supervisor.view import view_of
from agytui.text import clean
from agytui.ui.theme import DARK, text_styles
from agytui.ui.turn.cards import Cards, Look
from tests.continuity.chat import Chat
from tests.driving.test_captures import scripted
from tests.faults.noise import ARGUMENTS, TOOLS, Noise
from tests.faults.size import sized
from tests.rig.rows import Builder, encode
from tests.rig.screen import dashboard

CARDS = Cards(Console(theme=text_styles(DARK)), dark=True)
HANG_SECONDS = 10
ROWS_IN_A_FILE = 25
TIME = ("2027-01-31T09:00:00Z", "1970-01-01T00:00:00Z", "2999-12-31T23:59:59-23:59", str)
BUCKET = {"remaining_fraction": (0, 0.4, 1), "reset_time": TIME, "reset_in_seconds": int, "disabled": (False, True)}
NAMES = ("gemini-5h", "gemini-weekly", "3p-5h", "gemini-argon-wtu-weekly")
USAGE = {"data": {"groups": [{"buckets": [{"id": (*NAMES, str), **BUCKET}]}]}}
STATUS = {
    "conversation_id": ("chat", str),
    "model": {"display_name": str, "id": str},
    "email": ("a@example.com", "a@example.com", str),
    "plan_tier": str,
    "quota": dict.fromkeys(NAMES, BUCKET),
}
HOOK = {
    "conversationId": ("chat", "chat", str),
    "hookEventName": ("", "PreInvocation"),
    "workspacePaths": [("/\0", "/no such folder/\ud800", "relative")],
    "invocationNum": int,
    "initialNumSteps": (0, 1, -1),
    "transcriptPath": (str, "/\0/a/brain/chat/t", "/chat"),
}
STEP_LINE = {
    "event": "step_update",
    "step_update": {
        "step_type": ("agent_response", "tool", "subagent", "error_message", "checkpoint", "new"),
        "step_index": int,
        "state": ("DONE", "ERROR", "ACTIVE"),
        "text_delta": str,
        "tool_name": TOOLS,
        "tool_info": {"parameters": ARGUMENTS, "output": str, "error": {"message": str}},
        "subagent_info": {"subagents": [{"role": str}]},
    },
}
RESULT = {"result": {"status": ("SUCCESS", "ERROR"), "error": str, "denied_actions": ([{"action": str}], None)}}
LINE = (*[STEP_LINE] * 6, RESULT, {"event": "init", "conversation_id": ("chat", str)})
CALL = {
    "toolCallId": ("a", "b", str),
    "name": TOOLS,
    "title": str,
    "status": ("pending", "in_progress", "completed", "failed"),
    "rawInput": ARGUMENTS,
    "rawOutput": ({"output": str, "exit_code": int}, str),
}
UPDATE = (
    {"sessionUpdate": ("agent_message_chunk", "agent_thought_chunk", "usage_update", "new"), "content": {"text": str}},
    {"sessionUpdate": ("tool_call", "tool_call_update"), **CALL},
    {"sessionUpdate": "available_commands_update", "availableCommands": [{"name": str, "description": str}]},
    {"sessionUpdate": "current_mode_update", "currentModeId": str},
)
OPTION = {"id": ("model", "mode", "thought_level"), "currentValue": str, "options": [{"value": str, "name": str}]}
FIELD = {"title": str, "type": "string", "enum": [str], "items": {"anyOf": [{"const": str}]}}
REQUESTS = (
    *[("session/update", {"update": UPDATE})] * 6,
    ("session/request_permission", {"toolCall": CALL, "options": [{"kind": "reject_once", "optionId": str}]}),
    ("elicitation/create", {"message": str, "requestedSchema": {"properties": {"a": FIELD}}}),
)
FRAME = (
    *({"jsonrpc": "2.0", "method": name, "params": {"sessionId": "chat", **shape}} for name, shape in REQUESTS[:6]),
    *({"jsonrpc": "2.0", "id": (str, int), "method": (name, str), "params": shape} for name, shape in REQUESTS[5:]),
    {"jsonrpc": "2.0", "id": (*range(3, 9), str), "error": ({"code": int, "message": str}, str)},
    [str],
)
ANSWER = {"jsonrpc": "2.0", "id": 2, "error": ({"code": int, "message": str}, str)}
FRAMES_IN_A_TURN = """answer() { echo '{"jsonrpc": "2.0", "id": '$1', "result": {"sessionId": "chat"}}'; }
read -r _; answer 0; read -r _; answer 1; read -r _
(cat frames; answer 2) & cat >/dev/null"""


def rounds(name, total, each=1):
    """A generator of its own for each round, so that a failure names the seed that repeats it."""
    for seed in range(total // each):
        yield Noise(f"{name} {seed}")
    print(f"{total:,} {name}")


@contextmanager
def in_time():
    began = time.thread_time()
    yield
    assert time.thread_time() - began < HANG_SECONDS


def assert_plain(*texts):
    assert not [text for text in texts if clean(text) != text]


def draw(noise, steps):
    for step in steps:
        look = Look(noise.choice((1, 16, 90)), noise.random() < 0.5, "", "/shop", noise.choice((None, 3)))
        assert_plain(*(strip.text for strip in CARDS.draw(step, look)))


def fill(db, noise):
    for index in range(16):
        kind = noise.choice((14, 14, 15, 15, 15, 17, 23, 101, 132, 132, 132, noise.randrange(200), None))
        metadata = noise.fields(pb.Metadata.DESCRIPTOR) | ({} if kind == 132 else {4: None})
        payload = encode(noise.fields(pb.Step.DESCRIPTOR) | {5: metadata})
        status = noise.choice((3, 3, 3, 3, 3, noise.randrange(15), noise.choice((None, "new", 2**62))))
        row = index, kind, status, noise.damaged(encode(metadata)), noise.damaged(payload)
        db.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?)", row)
    for index in range(6):
        db.execute("INSERT INTO gen_metadata VALUES (?, ?)", (index, noise.message(pb.Generation)))
    db.execute("UPDATE trajectory_metadata_blob SET data = ?", (noise.message(pb.Trajectory),))
    db.execute("INSERT INTO executor_metadata VALUES (0, ?)", (noise.message(pb.TurnEnd),))
    db.execute("INSERT INTO parent_references VALUES (0, ?)", (noise.message(pb.Reference),))


async def test_conversation_rows(home):
    for number, noise in enumerate(rounds("conversation rows", sized(500, 40_000), ROWS_IN_A_FILE)):
        built = Builder(home.root / f"{number}.db")
        fill(built.db, noise)
        path = str(built.close())
        with in_time():
            conversation = (reader := Reader(path)).read()
            assert reader.read() == conversation
            assert_plain(conversation.title, conversation.workspace, to_markdown(conversation))
            assert_plain(regrounding.note(conversation), *(each.text for each in view_of(conversation).happenings))
            dropped_by(conversation)
            with suppress(Problem):  # it has no request
                assert_plain(brief(conversation))
            news = database.read(path, lambda db: trail.fetch(db, trail.Trail()))
            trail.follow(trail.Trail(), news, Breakers())
            draw(noise, conversation.steps)
        assert home.run("show", str(number), *["--json"] * (number % 2)).exit_code == 0
    for words in (
        ["status"],
        ["plan", "Fix it"],
        *(["report", option] for option in ("--by=day", "--by=turn", "--audit")),
    ):
        assert home.run(*words).exit_code == home.run(*words, "--json").exit_code == 0
    async with dashboard() as screen:
        await screen.press("slash")
        await screen.shows(f"{number + 1:,} conversations")
        await screen.press("down", "down", "escape", "escape", "I")
        await screen.shows("Tokens")
        await screen.press(*"2341")


async def test_stream_lines():
    for noise in rounds("stream lines", sized(500, 15_000), 10):
        stream = Stream()
        turn = print_mode._Turn(stream, "")
        with in_time():
            for _ in range(10):
                with suppress(Problem):
                    turn.take(parse_object(noise.json(LINE), "a line"))
            assert_plain(str(turn.outcome(noise.choice((0, 1, 3, None)), clean(noise.text()), "")))
            draw(noise, merge((), 0, stream.steps))


async def test_acp_messages(home):
    """Below the library, which would log a handler's exception and go on."""
    for noise in rounds("ACP messages", sized(500, 15_000), 10):
        session = AcpSession(None, home.path, Nobody())
        with in_time():
            reply = {"configOptions": noise.like([OPTION])}
            session.options = acp_shapes.options(reply)
            models.from_options(session.options, ())
            for method, shape in noise.choices(REQUESTS, k=9):
                json.dumps(await session._handle(method, noise.like(shape), False))
            Guard(session.stream, lambda: None, -1, list).streamed()
            draw(noise, merge((), 0, session.stream.steps))


async def test_acp_frames(home, caplog):
    """Through a real process and the library's connection: whatever comes, the turn ends in an outcome."""
    caplog.set_level("CRITICAL", "acp")  # it logs each bad frame
    for noise in rounds("ACP frames", sized(500, 10_000), 125):
        (home.path / "frames").write_bytes(b"".join(noise.json(shape) + b"\n" for shape in (*[FRAME] * 124, ANSWER)))
        session = AcpSession(scripted(FRAMES_IN_A_TURN), home.path, Nobody())
        async with asyncio.timeout(HANG_SECONDS * 3):
            await session.open("")
            outcome = await session.prompt([{"type": "text", "text": "Go."}])
            await session.close()
        assert_plain(str(outcome))
        draw(noise, merge((), 0, session.stream.steps))


def test_quota_replies():
    account, now = load_pool().current, time.time()
    for noise in rounds("quota replies", sized(500, 7_500)):
        with in_time(), suppress(Problem):
            buckets = usage_buckets(parse_object(noise.json(USAGE), "the reply"), now)
            for bar in bars(Facts(account, Reading(now, buckets=buckets)), now + noise.choice((0, 1e6, -1e6))):
                assert bar.remaining is None or 0 <= bar.remaining <= 1
                assert_plain(bar.label, wording.figure(bar), wording.reset(bar, now), *wording.drawn(bar, 9))


def test_status_line_payloads(home, monkeypatch):
    monkeypatch.setattr("os.fsync", id)
    Chat(home.root / "chat.db").close()
    for noise in rounds("status-line payloads", sized(200, 7_500)):
        with in_time(), suppress(Problem):
            line = compose("", parse_payload(parse_object(noise.json(STATUS), "it")), time.time()).text
            assert line and "\n" not in line
            assert_plain(line)
    assert home.run("status").exit_code == home.run("plan", "Fix it").exit_code == 0


def test_hook_payloads(home, monkeypatch):
    """Below the command, which is silent whatever happens."""
    monkeypatch.setattr("os.fsync", id)
    Chat(home.root / "chat.db").close()
    for noise in rounds("hook payloads", sized(100, 7_500)):
        with in_time(), suppress(Problem):
            hook.respond(hook_call.parse_invocation(parse_object(noise.json(HOOK), "it")), sys.exit)


def test_reset_times():
    now = time.time()
    for noise in rounds("error texts with reset times", sized(500, 7_500)):
        lead = noise.choice(("", "Resets in ", "quotaResetDelay: ", "quotaResetTimeStamp: "))
        digits = "".join(noise.choices("0123456789hms.-:TZ+", k=noise.randrange(12)))
        with in_time():
            outcome = classify(clean(f"quota reached. {lead}{noise.choice((digits, noise.like(TIME)))}{noise.text()}"))
            assert outcome.kind == "quota"
            assert outcome.resets_at is None or (formats.clock(outcome.resets_at, now) and outcome.resets_at > 9e8)
