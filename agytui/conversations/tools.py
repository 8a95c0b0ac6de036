"""Decodes a tool call, typed or generic, under agy's older and newer tool names."""

import json
import re
import sys
from collections.abc import Iterable, Mapping

import msgspec

from agytui.conversations import schema_pb2 as pb
from agytui.conversations.marks import failure_mark, repeat_mark
from agytui.conversations.model import Action, Step, Tool
from agytui.text import clean, one_line

OUTPUT_LIMIT = 64_000
READ_LIMIT = 4_000
_DIFF_CONTEXT = 2
_DIFFED_LINES = 2_000

_ACTIONS: dict[str, Action] = {
    **dict.fromkeys(("view_file", "read_file", "client_view_file"), "read"),
    **dict.fromkeys(("write_to_file", "write_file"), "write"),
    **dict.fromkeys(("replace_file_content", "multi_replace_file_content", "edit_file"), "edit"),
    **dict.fromkeys(("list_dir", "find_by_name", "grep_search"), "search"),
    **dict.fromkeys(("search_web", "read_url_content"), "web"),
    "run_command": "run",
    "invoke_subagent": "agent",
}
_TARGETS = ("CommandLine", "AbsolutePath", "TargetFile", "Path", "Query", "query", "Pattern", "DirectoryPath", "Url")
_MARKS = {1: "+", 2: "-"}
_COMMENTARY = ("toolSummary", "toolAction")
_TIMES = re.compile(r"\A(?:(?:Created|Completed) At: .*\n)+")
_EXIT_LINE = re.compile(r"\A\s*(?:The c|C)ommand (?:exited with code|failed with exit code:?) (-?\d{1,10})\.?\s*")
_OUTPUT_LABEL = re.compile(r"\A(?:Command output|Output):\n")


def decode_tool(head: Step, step: pb.Step) -> Tool:
    call, result = step.metadata.tool_call, step.generic.result
    typed = pb.Step.FromString(result.typed.value) if result.typed.value else step
    try:
        arguments = msgspec.json.decode(call.arguments, type=dict[str, object])
    except (ValueError, RecursionError):  # they are still being generated
        arguments = {}
    tool = describe_tool(head, clean(call.name), arguments)

    raw = _typed_output(typed)
    limit = READ_LIMIT if tool.action == "read" else OUTPUT_LIMIT
    output, exit_code = split_result(excerpt(result.text, limit), tool.action)
    for ran in (typed.run_command, typed.command_status):
        if ran.HasField("exit_code"):
            exit_code = ran.exit_code
    error = clean(step.error.message or step.error.brief)
    if typed.run_command.rejected or typed.run_command.timed_out:
        error = error or ("Not allowed to run." if typed.run_command.rejected else "Timed out.")
    if lines := typed.code_action.result.edit.diff.unified.lines:
        real = lines if lines[-1].text else lines[:-1]  # agy lists the nothing after the last newline as a line
        tool = _with_diff(tool, [_MARKS.get(line.kind, " ") + clean(line.text.rstrip(b"\r")) for line in real])
    tool = msgspec.structs.replace(
        tool,
        output=excerpt(raw, limit) if raw else output,
        size=len(raw or result.text),
        exit_code=exit_code,
        error=error,
        call_id=clean(call.id),
        children=tuple(clean(child.conversation) for child in typed.subagents.started),
    )
    return marked(tool, arguments)


def marked(tool: Tool, arguments: Mapping[str, object]) -> Tool:
    """A call that has its result, with the marks by which the breakers know it again."""
    failure = failure_mark(tool)
    return msgspec.structs.replace(tool, failure_mark=failure, repeat_mark=repeat_mark(tool, arguments, failure))


def describe_tool(head: Step, name: str, arguments: Mapping[str, object]) -> Tool:
    """A tool call as far as its name and arguments tell."""
    action = _ACTIONS.get(name, "other")
    target, details = _first(arguments, *_TARGETS), ""
    if action == "agent":
        agents = _listed(arguments, "Subagents")
        target = ", ".join(_first(agent, "Role", "TypeName") for agent in agents)
        details = "\n\n".join(_first(agent, "Prompt") for agent in agents)
    elif action == "other":
        target = target or _first(arguments, *_COMMENTARY)
        rest = {key: value for key, value in arguments.items() if key not in _COMMENTARY}
        details = excerpt(json.dumps(rest, ensure_ascii=False, indent=1).encode(errors="replace"), READ_LIMIT)
    tool = Tool(head.index, head.status, head.at, head.ended, sys.intern(one_line(name)), action, target, details)
    if action in ("write", "edit"):
        chunks = _listed(arguments, "ReplacementChunks")
        return _with_diff(tool, [line for chunk in chunks for line in _requested_change(chunk)])
    return tool


def split_result(text: str, action: Action) -> tuple[str, int | None]:
    """Take agy's heading off a result, and give the exit code that it names."""
    text = _TIMES.sub("", text)
    if action == "run" and (found := _EXIT_LINE.match(text)):
        return _OUTPUT_LABEL.sub("", text[found.end() :]), int(found[1])
    return text, None


def excerpt(raw: bytes, limit: int) -> str:
    """The start and the end of a long output. Of a line that redraws itself, as a progress bar does, the last form."""
    if raw.count(b"\r") > raw.count(b"\r\n"):
        raw = b"\n".join(line.rstrip(b"\r").rpartition(b"\r")[2] for line in raw.split(b"\n"))
    if len(raw) <= limit:
        return clean(raw)
    half = limit // 2
    start, end = raw[:half], raw[-half:]
    start, end = start.rpartition(b"\n")[0] or start, end.partition(b"\n")[2] or end
    return f"{clean(start).rstrip()}\n⋮ {len(raw) - len(start) - len(end):,} bytes left out\n{clean(end)}"


def _typed_output(step: pb.Step) -> bytes:
    run = step.run_command
    return (
        step.view_file.content
        or run.output.full
        or run.output.truncated
        or run.output_so_far.full
        or step.grep.output
        or step.find.output
        or step.command_status.output
        or step.search_web.summary
        or step.mcp_tool.result
        or b"\n".join(entry.name for entry in step.list_directory.entries)
    )


def _first(arguments: Mapping[str, object], *keys: str) -> str:
    return next((clean(value) for key in keys if isinstance(value := arguments.get(key), str) and value), "")


def _listed(arguments: Mapping[str, object], key: str) -> list[Mapping[str, object]]:
    """Older tools take a list of requests under `key`; newer ones take a single request."""
    items = arguments.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else [arguments]


def _requested_change(chunk: Mapping[str, object]) -> Iterable[str]:
    old = _first(chunk, "TargetContent", "Target").splitlines()
    new = _first(chunk, "ReplacementContent", "Replacement", "CodeContent", "Content").splitlines()
    if not old or len(old) + len(new) > _DIFFED_LINES:
        return [*("-" + line for line in old), *("+" + line for line in new)]
    from difflib import unified_diff

    return list(unified_diff(old, new, n=len(old), lineterm=""))[3:]


def _with_diff(tool: Tool, lines: list[str]) -> Tool:
    changed = [number for number, line in enumerate(lines) if line[0] in "+-"]
    near = {number + offset for number in changed for offset in range(-_DIFF_CONTEXT, _DIFF_CONTEXT + 1)}
    kept = [line if n in near else "⋮" for n, line in enumerate(lines) if n in near or n - 1 in near]
    added = sum(lines[number][0] == "+" for number in changed)
    diff = excerpt("\n".join(kept).removesuffix("\n⋮").encode(), OUTPUT_LIMIT)
    return msgspec.structs.replace(tool, diff=diff, added=added, removed=len(changed) - added)
