"""A PROMPT argument, where `-` is standard input."""

import codecs
import sys

from agytui.errors import Problem
from agytui.supervisor.prompts import PROMPT_LIMIT, check_prompt


def read_prompt(argument: str) -> str:
    try:
        text = _read_up_to_limit() if argument == "-" else argument
    except UnicodeDecodeError as error:
        raise Problem(f"The prompt on standard input is not UTF-8: {error}") from error
    check_prompt(text)
    return text


def _read_up_to_limit() -> str:
    """Input that goes on past the limit can be cut in the middle of a character."""
    most = 4 * PROMPT_LIMIT + 8
    raw = sys.stdin.buffer.read(most)
    return codecs.getincrementaldecoder("utf-8-sig")().decode(raw, final=len(raw) < most)
