"""Print mode and the plain prompt."""

import json

from agytui.conversations.gauge import total_usage
from agytui.demo.standin import Line, configure


def user(text):
    return json.dumps({"event": "user", "message": {"content": text}}) + "\n"


def events(stdout, name):
    return [event[name] for event in map(json.loads, stdout.splitlines()) if event["event"] == name]


def test_results_of_a_stream(agy):
    script = [Line(text="One."), Line(run="touch denied"), Line(text="Good.", failure="stale_error")]
    configure(agy.dir, script=[*script, Line(failure="empty"), Line(failure="quota")])
    done = agy.run(*agy.STREAM, "--conversation", "gone", stdin='{"event":"x"}\n' + user("Go") * 5)
    good, denied, stale, empty, spent = events(done.stdout, "result")
    assert (good["status"], good["response"]) == ("SUCCESS", "One.\n")
    assert (denied["status"], denied["denied_actions"][0]["action"]) == ("SUCCESS", "command")
    assert not (agy.shop / "denied").exists()
    assert (stale["status"], stale["response"], "quota" in stale["error"]) == ("ERROR", "Good.\n", True)
    assert (empty["status"], empty["response"]) == ("SUCCESS", "")
    assert (done.returncode, spent["finished_reason"], spent["num_turns"]) == (3, "error", 5)
    assert 'conversation "gone" not found' in done.stderr and 'message event "x"' in done.stderr
    [line] = (line for line in done.stderr.splitlines() if line.startswith("AGY_ERROR: "))
    assert json.loads(line.partition(" ")[2])["error_code"] == 429
    assert agy.buckets()["gemini-5h"]["remaining_fraction"] == 0

    name = good["conversation_id"]
    flags = ("--conversation", name, "--mode", "auto", "--model", "gemini-4-argon-low")
    again = agy.run(*agy.STREAM, *flags, stdin=user("Add") + user("/usage"))
    result, refused = events(again.stdout, "result")
    steps = events(again.stdout, "step_update")
    assert "".join(step.get("text_delta", "") for step in steps) == result["response"]
    assert any("Ran 2 tests" in step.get("tool_info", {}).get("output", "") for step in steps)
    conversation = agy.read(name)
    assert (result["num_turns"], steps[-1]["step_index"]) == (6, conversation.steps[-1].index)
    assert result["usage"]["output_tokens"] == total_usage(conversation.calls).output > spent["usage"]["output_tokens"]
    assert (again.returncode, refused["status"]) == (2, "ERROR")


async def test_sigterm_stops_a_running_command(agy):
    configure(agy.dir, script=[Line(run="sleep 60")])
    process = await agy.start("-p", "Wait", "--output-format", "stream-json", "--dangerously-skip-permissions")
    await process.stdout.readuntil(b'"step_type":"tool"')
    await process.stdout.readline()
    process.terminate()
    out, errors = await process.communicate()
    [result] = events(out, "result")
    assert (process.returncode, errors, result["finished_reason"]) == (1, b"error: interrupted\n", "interrupted")
    assert not agy.read(result["conversation_id"]).writer


def test_a_hang_runs_into_the_print_timeout(agy):
    configure(agy.dir, failure="hang")
    done = agy.run("-p", "Hi", "--output-format", "json", "--print-timeout", "200ms")
    assert (done.returncode, json.loads(done.stdout)["finished_reason"]) == (3, "print_timeout")


def test_the_plain_prompt_signs_in_and_feeds_the_status_line(agy, tmp_path):
    (agy.shop / "cart.py").unlink()
    settings = json.dumps({"statusLine": {"type": "command", "command": "(cat; echo) >> ~/status; echo shown"}})
    done = agy.run("--settings", settings, gemini_dir=tmp_path / "new", stdin="new@example.com\nHello\n/quit\nUnread\n")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("Stand-in") and "no real model" in done.stdout and "shown" in done.stdout
    payloads = [json.loads(line) for line in (agy.home / "status").read_text().splitlines()]
    assert [payload["agent_state"] for payload in payloads] == ["authenticating", "idle", "working", "idle"]
    first, ready, _, last = payloads
    [prompt] = agy.records("prompt")
    assert "quota" not in first and (ready["conversation_id"], last["conversation_id"]) == ("", prompt["conversation"])
    assert (last["email"], last["plan_tier"]) == ("new@example.com", "Google AI Pro")
    assert last["quota"]["gemini-5h"]["remaining_fraction"] < ready["quota"]["gemini-5h"]["remaining_fraction"] == 1
