"""The prompts of print mode."""

import json
import re
import sys
from collections.abc import AsyncIterator

from agytui.demo.standin.flags import Exit
from agytui.demo.standin.launch import Json, Launch
from agytui.demo.standin.prompts import text_blocks
from agytui.demo.standin.stdio import Stdin

_ANSWERED_BY_CLI = ("/usage", "/quota", "/credits", "/model", "/config", "/logout")
_UNITS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_TERM = r"(\d+(?:\.\d+)?)(ms|s|m|h)"


def timeout(launch: Launch) -> float | None:
    """`--print-timeout`, a Go duration, in seconds. None is no limit."""
    given = launch.flags["print-timeout"]
    if not re.fullmatch(f"({_TERM})*", given):
        raise Exit(2, f'invalid value "{given}" for flag -print-timeout')
    return sum(float(number) * _UNITS[unit] for number, unit in re.findall(_TERM, given)) or None


async def prompts(launch: Launch, slash_commands: bool) -> AsyncIterator[list[Json]]:
    """Raises `Exit` at the first bad one."""
    if launch.flags["p"] or launch.flags["input-format"] != "stream-json":
        yield _checked(text_blocks(launch.flags["p"] or "".join([line async for line in Stdin()])), slash_commands)
        return
    async for line in Stdin():
        if line.strip() and (blocks := _decode(line)) is not None:
            yield _checked(blocks, slash_commands)


def _decode(line: str) -> list[Json] | None:
    try:
        message = json.loads(line)
    except ValueError as error:
        raise Exit(1, f"invalid stream input: {error}") from error
    match message:
        case {"event": "user", "message": {"content": str(text)}}:
            return text_blocks(text)
        case {"event": "user", "message": {"content": list(blocks)}}:
            return blocks
        case {"event": "control_request" | "control_response" as event}:
            raise Exit(2, f'stream input message event "{event}" is not supported')
        case {"event": str(event)} if event != "user":
            print(f'warning: ignoring unsupported stream input message event "{event}"', file=sys.stderr)
            return None
    raise Exit(1, "invalid stream input: not a user message")


def _checked(blocks: list[Json], slash_commands: bool) -> list[Json]:
    words = []
    for block in blocks:
        match block:
            case {"type": "text", "text": str(text)}:
                words += text.split()
            case _:
                raise Exit(1, "invalid stream input: only text blocks are supported")
    if not words:
        raise Exit(1, "empty prompt")
    if slash_commands and words[0] in _ANSWERED_BY_CLI:
        raise Exit(2, f"{words[0]} is not supported here")
    return blocks
