"""The stand-in's output has the fields, with the types, of recordings of the real agy."""

import json

from agytui.demo.standin import Bucket, Line, configure


def shape(value, path=""):
    if isinstance(value, dict):
        return set().union(*(shape(item, f"{path}.{key}") for key, item in value.items()))
    if isinstance(value, list):
        return set().union(*(shape(item, f"{path}[]") for item in value))
    return {f"{path}:{'number' if type(value) in (int, float) else type(value).__name__}"}


def missing(real, ours, *left_out):
    return {field for field in shape(real) - shape(ours) if not any(name in field for name in left_out)}


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


async def test_acp(captures, agy):
    recorded = lines((captures / "08-acp-session-deny-1.5.15.jsonl").read_text())
    configure(agy.dir, script=[Line(run="touch denied.txt")])
    client = await agy.acp()
    frames = client.frames
    await client.open()
    frames += client.frames
    asked = client.ask("Run it")
    await client.decide("deny")
    await client.reply(asked)
    real = [frame["message"] for frame in recorded if frame["from"] == "agent"]
    assert not missing(real, frames + client.frames, "systemPrompt", "upgradeUri", "toolSummary")

    configure(agy.dir, script=[Line(run="echo"), Line(write="a", new="alpha"), Line(edit="a", old="alpha", new="beta")])
    await client.call("session/set_mode", modeId="auto")
    await client.prompt("Use tools")
    real = lines((captures / "09-acp-tool-updates-1.5.8.jsonl").read_text())
    assert not missing(real, client.updates("tool_call") + client.updates("tool_call_update"), "toolSummary")


def test_stream_json(captures, agy):
    configure(agy.dir, script=[Line(write="hello.txt", new="hi"), Line(run="ls"), Line(text="done")])
    flags = ("--output-format", "stream-json", "--mode", "auto", "--model", "gemini-3.8-flash-low")
    ours = lines(agy.run("-p", "Go", *flags, STANDIN_VERSION="1.3.4", AGY_ADC_AUTH="true").stdout)
    real = lines((captures / "01-stream-normal-1.3.4.jsonl").read_text())
    assert [shape(event) for event in ours] == [shape(event) for event in real]


def test_usage_and_status_line(captures, agy):
    configure(agy.dir, buckets={name: Bucket(0.5) for name in ("gemini-5h", "gemini-weekly", "3p-5h", "3p-weekly")})
    real = json.loads((captures / "06-usage-1.5.14.json").read_text())
    assert shape(json.loads(agy.run("usage", "--json").stdout)) == shape(real)

    configure(agy.dir, script=[Line(text="Hi.")])
    agy.run("--settings", json.dumps({"statusLine": {"command": "cat > ~/status"}}), stdin="Hello\n")
    real = json.loads((captures / "10-statusline-1.5.9.json").read_text())
    assert not missing(real, json.loads((agy.home / "status").read_text()), "subagents", "vcs")
