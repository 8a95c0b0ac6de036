"""A program that plays a recording of agy: `replay.py STDOUT STDERR CODE ARGUMENTS...`."""

import json
import sys
from pathlib import Path

stdout, stderr, code, *arguments = sys.argv[1:]
lines = Path(stdout).read_text().splitlines() if stdout else []

if "models" in arguments:
    print((Path(stdout or stderr).parent / "07-models-2026-10-16.tsv").read_text())
elif "acp" in arguments:
    frames, ids = [json.loads(line) for line in lines], {}
    for frame in frames:
        message = frame["message"]
        if message.get("method") == "authenticate":  # optional while a login is cached
            continue
        if frame["from"] == "client":
            sent = json.loads(sys.stdin.readline())
            assert (sent.get("method"), sent.get("result")) == (message.get("method"), message.get("result")), sent
            ids[message["id"]] = sent["id"]
        elif "method" in message or message["id"] in ids:
            print(json.dumps(message if "method" in message else {**message, "id": ids[message["id"]]}), flush=True)
    sys.stdin.read()
else:
    assert json.loads(sys.stdin.readline())["event"] == "user"
    print(*lines, sep="\n")
    print(Path(stderr).read_text() if stderr else "", file=sys.stderr)
    sys.exit(int(code))
