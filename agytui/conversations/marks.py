"""Checksums that tell whether a tool call, or a check's failure, is the same as an earlier one.

They are equal across processes, so the hook can keep them between its runs in place of any text.
"""

import re
from collections.abc import Mapping
from zlib import crc32

import msgspec

from agytui.conversations.model import Tool

_TIMED_LINES = 4
_SHORT_LINE = 200
_VERDICT_TAIL = 2_000
_WORDS_ONLY = {"toolSummary", "toolAction", "Description", "Instruction", "WaitMsBeforeAsync", "ArtifactMetadata"}

# The patterns are compiled on first use, which most runs of the hook never reach.
_DURATION = r"(?<![\w.])(?:\d{1,4}[hm] ?){0,2}\d{1,12}(?:\.\d+)? ?(?:[nuµm]?s|secs?|seconds?|milliseconds|minutes?)\b"
_NOISE = "|".join(
    (
        r"␛\[[\d;]*m",  # colours, as `clean` leaves them
        r"\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b|\b0x[0-9a-fA-F]+|\b(?=\d*[a-f])[0-9a-f]{7,}\b",
        r"\d{4}[-/]\d\d[-/]\d\d|(?<!\d)\d\d?[:_]\d\d[:_]\d\d(?:[.,_]\d+)?|\b1[5-9]\d{8}(?:\d{3}|\.\d+)?\b",
        _DURATION,
        r"(?i:(?:\b|_)(?:line|p?id|port|seed|thread|process|goroutine|worker|node|time))[ :=#\"']{1,4}\d[\d.:]*",
        r"(?:\.[A-Za-z]\w{0,9}|localhost|\d\.\d{1,3})(?::\d+)+|(?<=\w)\(\d+, ?\d+\)",  # a place in a file, or a port
        r"(?m:^[ >]*\d+ ?[|│]|^ +\d+:\d+ )",  # the margin of quoted source
        r"\b(?:tmp\.?[\w-]{6,}|pytest-\d+|go-build\d+)",
    )
)
_FAILED = (
    r"(?m)^(?:Traceback \(most recent call last\)|[\w.]*(?:Error|Exception): |FAIL(?:ED)?\b|--- FAIL|npm (?:ERR!|error)"
    r"|error(?:\[\w+\])?: |panic: )|\b[1-9]\d* (?:failed|failing)\b|: error[: ]"
)
_CD = r"\s*+(?:cd [^;&|\n]*+(?:&&|;)\s*+)?"
_LOOKUP = (
    _CD + r"(?!.*(?:&&|;\s))(?:(?:git +)?(?:e?grep|rg|find|ls|which|pgrep|log|show|diff)\s|(?:cat|head|tail)[^|]*$)"
)


def failure_mark(tool: Tool) -> int:
    """0 unless a check failed. Times, ids and line numbers make no difference; any other change does."""
    if tool.exit_code:
        failed = True
    elif tool.action != "run" or (tool.exit_code == 0 and "|" not in tool.target and ";" not in tool.target):
        failed = False
    else:  # with no exit code, or that of a later command as in `pytest | tail`, only the output tells
        failed = bool(re.search(_FAILED, tool.output[-_VERDICT_TAIL:]))
    if not failed or re.match(_LOOKUP, tool.target):  # a search that finds nothing is an answer
        return 0
    said = "".join(re.sub(_NOISE, "#", tool.output).split())
    # Rulers and underlines are as long as the text beside them, which was just taken out.
    return checksum(re.sub(r"([-=_^~])\1+", r"\1", said) or tool.target) or 1


def repeat_mark(tool: Tool, arguments: Mapping[str, object], failure: int) -> int:
    """Of what a call asked for and what came back. 0 where the result was not stored."""
    if tool.action in ("read", "search", "web") and not (tool.output or tool.error):
        return 0
    asked = msgspec.json.encode({key: arguments[key] for key in sorted(arguments.keys() - _WORDS_ONLY)})
    if failure:
        result = str(failure)
    elif tool.action == "run":
        lines = tool.output.rsplit("\n", _TIMED_LINES)  # a test runner ends by saying how long it took
        result = "\n".join(line if len(line) > _SHORT_LINE else re.sub(_DURATION, "", line) for line in lines)
    else:
        result = f"{tool.size} {tool.output}"
    return crc32(asked, checksum(f"{tool.name} {tool.exit_code} {tool.error} {result}")) or 1


def checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))
