"""What the commands that agy calls have in common."""

import sys

from agytui.agy.fields import Json, parse_object
from agytui.errors import Problem

INPUT_LIMIT = 4 * 2**20


def read_input(name: str) -> Json:
    if sys.stdin.isatty():
        raise Problem("agy calls this command with JSON on standard input; `agytui connect` sets that up")
    raw = sys.stdin.buffer.read(INPUT_LIMIT + 1)
    if len(raw) > INPUT_LIMIT:
        raise Problem(f"{name} is over the limit of {INPUT_LIMIT >> 20} MiB")
    return parse_object(raw, name)


def write_output(line: str) -> None:
    sys.stdout.buffer.write(f"{line}\n".encode(errors="replace"))
    sys.stdout.buffer.flush()
