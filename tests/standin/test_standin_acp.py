import asyncio
import fcntl
import shutil

import pytest

from agytui.conversations.model import Failure, Prompt
from agytui.demo.standin import Bucket, Line, configure, read_control, sign_in

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


def is_chunk(frame):
    return "agent_message_chunk" in str(frame)


async def test_the_shop_turn_moves_to_another_account(agy, tmp_path):
    client = await agy.acp()
    await client.open()
    asked = client.ask("Add something")
    assert isinstance((await client.decide("allow"))["id"], str)
    reply = await client.reply(asked)
    said = client.text()
    read, edit, ran = (call for call in client.updates("tool_call_update") if call["status"] == "completed")
    assert (read["name"], edit["content"][0]["type"], ran["rawOutput"]["exit_code"]) == ("read_file", "diff", 0)
    assert "Ran 2 tests" in ran["rawOutput"]["output"] and '"honey"' in (agy.shop / "cart.py").read_text()
    assert "## Added `honey`" in said and client.text("agent_thought_chunk")
    calls = agy.read(client.session).calls
    assert [update["used"] for update in client.updates("usage_update")] == [0, *(call.usage.total for call in calls)]
    assert reply["usage"]["totalTokens"] == sum(call.usage.total for call in calls)
    assert [name for name, row in agy.buckets().items() if row["remaining_fraction"] < 1] == [
        "gemini-weekly",
        "gemini-5h",
    ]
    with open(agy.dir / f"antigravity-cli/presence/{client.session}.lock") as lock:
        with pytest.raises(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        assert await client.call("session/close") == {}
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    await client.finish()

    bob = tmp_path / "bob"
    sign_in(bob, "bob@example.com", file_mode=True)
    configure(bob, script=[Line(text="Bob here.")])
    shutil.copytree(agy.dir / "antigravity-cli/conversations", bob / "antigravity-cli/conversations")
    other = await agy.acp(bob)
    [listed] = (await other.call("session/list"))["sessions"]
    assert (listed["sessionId"], listed["cwd"], listed["title"]) == (client.session, str(agy.shop), "Add something")
    await other.open("session/load", sessionId=client.session)
    assert (other.text("user_message_chunk"), other.text(), len(other.updates("tool_call"))) == (
        "Add something",
        said,
        3,
    )
    await other.open("session/resume")
    assert len(other.frames) == 1
    await other.prompt("Go on")
    assert other.text() == "Bob here."
    assert agy.read(client.session, bob).calls[-1].usage.prompt > calls[-1].usage.prompt
    assert [(r["gemini_dir"], r["transport"]) for r in agy.records("prompt")] == [
        (str(agy.dir), "acp"),
        (str(bob), "acp"),
    ]
    assert list(agy.home.iterdir()) == []


async def test_denying_cancelling_and_steering(agy):
    client = await agy.acp()
    await client.open()
    configure(agy.dir, script=[Line(run="touch denied"), Line(text="Later.")])
    asked = client.ask("Touch it")
    await client.decide("deny")
    assert (await client.reply(asked))["stopReason"] == "end_turn"
    assert [call["status"] for call in client.updates("tool_call_update")] == ["pending", "in_progress", "failed"]
    assert (client.text(), read_control(agy.dir).script) == ("", [Line(text="Later.")])

    def cancel():
        client.write(method="session/cancel", params={"sessionId": client.session})

    slow, asking = {"pace": 0.05, "script": [Line(text="word " * 2000)]}, {"script": [Line(run="touch denied")]}
    for changes, sign in (
        (slow, is_chunk),
        (asking, lambda frame: "options" in str(frame)),
        ({"failure": "hang"}, None),
    ):
        configure(agy.dir, **changes)
        asked = client.ask("Work")
        if sign:
            await client.until(sign)
        cancel()
        assert (await client.reply(asked))["stopReason"] == "cancelled"
    assert not (agy.shop / "denied").exists()

    configure(agy.dir, failure=None, script=[Line(text="word " * 30), Line(text="Steered.")])
    first = client.ask("Start")
    await client.until(is_chunk)
    second = client.ask("No, this way")
    assert await client.reply(first) == {"stopReason": "end_turn"}
    assert "Steered." not in client.text()
    await client.reply(second)
    assert client.text().endswith("Steered.")
    assert [step.text for step in agy.read(client.session).steps if isinstance(step, Prompt)][-1] == "No, this way"

    configure(agy.dir, pace=0, script=[Line(run="true"), Line(text="Heard.")])
    client.ask("Run it")
    request = await client.until(lambda frame: "options" in str(frame))
    second = client.ask("And this")
    client.write(id=request["id"], result={"outcome": {"outcome": "selected", "optionId": "allow"}})
    await client.reply(second)
    assert [step.text for step in agy.read(client.session).steps[-2:]] == ["And this", "Heard."]

    configure(agy.dir, **slow)
    client.ask("Never finished")
    await client.until(is_chunk)
    await client.finish()
    assert not agy.read(client.session).writer


async def test_questions_images_options_and_compaction(agy):
    client = await agy.acp(elicitation={"form": {}})
    await client.open()
    options = await client.call("session/set_config_option", configId="model", value="gpt-oss-120b-medium")
    assert [option["id"] for option in options["configOptions"]] == ["model", "mode"]
    await client.call("session/set_model", modelId="claude-opus-5-5-high")
    await client.call("session/set_config_option", configId="thought_level", value="low")
    await client.call("session/set_mode", modeId="auto")
    script = [
        Line(question="Which?", options=["Tea", "Mug"]),
        Line(run="exit 3"),
        Line(write="big", new="data\n" * 4000),
    ]
    configure(agy.dir, script=[*script, Line(text="A bell \a rings.")])
    asked = client.send("session/prompt", prompt=[{"type": "image", "data": PIXEL, "mimeType": "image/png"}])
    form = await client.answer("elicitation/create", action="accept", content={"answer": "Mug"})
    await client.reply(asked)
    assert form["params"]["message"] == "Which?" and client.text() == "A bell \a rings."
    _, ran, wrote = client.updates("tool_call_update")
    assert (ran["status"], ran["rawOutput"]["exit_code"], wrote["name"]) == ("completed", 3, "write_file")
    conversation = agy.read(client.session)
    assert conversation.context.model == "claude-opus-5-5-low"
    transcript = agy.dir / f"antigravity-cli/brain/{client.session}/.system_generated/logs/transcript_full.jsonl"
    assert "Mug" in transcript.read_text().splitlines()[2]

    before = client.updates("usage_update")[-1]["used"]
    assert (await client.prompt("/compact"))["stopReason"] == "end_turn"
    assert client.text() == ""
    configure(agy.dir, script=[Line(text="Hello.")])
    await client.prompt("Hello")
    assert client.updates("usage_update")[-1]["used"] < before - 4000
    conversation = agy.read(client.session)
    assert (len(conversation.compactions), conversation.context.limit) == (1, 256_000)


async def test_quota_runs_out_in_a_turn_and_other_failures(agy):
    configure(agy.dir, buckets={"gemini-5h": Bucket(tokens=1000)}, script=[Line(read="cart.py"), Line(text="Read.")])
    client = await agy.acp()
    await client.open()
    assert (await client.prompt("Read it"))["stopReason"] == "end_turn"
    assert client.text().startswith("\n⚠ Individual quota reached.") and "Resets in 4h59m" in client.text()
    last = agy.read(client.session).steps[-1]
    assert isinstance(last, Failure) and (last.code, last.fatal) == (429, True)
    await client.call("session/set_model", modelId="claude-sonnet-5-5-low")
    await client.prompt("Try another pool")
    assert client.text() == "Read."

    for failure, fragment in {
        "capacity": "(UNAVAILABLE (code 503): No capacity available for model claude-sonnet-5-5-low on the server)",
        "network": "dial tcp",
        "signed_out": "authentication required",
        "eligibility": "FAILED_PRECONDITION (code 400): User location",
        "verification": "Verify your account",
        "suspension": "Terms of Service",
    }.items():
        configure(agy.dir, script=[Line(failure=failure)])
        assert await client.prompt("Again") == {"stopReason": "end_turn"}
        assert client.text().startswith("\n⚠ ") and client.text().count(fragment) == 1

    configure(agy.dir, script=[Line(question="Which?")])
    await client.prompt("Ask, with no form to ask in")
    assert client.text() == "Which?\n- Yes\n- No\n"

    configure(agy.dir, failure="crash")
    client.ask("Again")
    assert await client.process.wait() == 2
    async with asyncio.timeout(10):
        while agy.read(client.session).writer:
            await asyncio.sleep(0.01)


async def test_error_codes(agy):
    client = await agy.acp()
    client.process.stdin.write(b"not json\n[]\n")
    assert await client.call("nope") == {"code": -32601, "message": "Method not found: nope"}
    assert len(client.frames) == 1
    assert await client.call("session/new") == {"code": -32602, "message": "Missing params"}
    assert await client.open("session/load", sessionId="x") == {"code": -32602, "message": "Session not found: x"}
    assert (await client.open("session/resume", sessionId="x"))["code"] == -32603
    await client.open()
    assert (await client.call("session/set_model", modelId="x"))["message"] == "Unknown model ID: x"
    assert (await client.call("session/set_config_option", configId="x", value=""))["code"] == -32602
    assert (await client.prompt(" "))["code"] == -32602
    assert await client.call("logout") == {}
    assert await client.open() == {"code": -32000, "message": "Authentication required"}
    await client.finish()
