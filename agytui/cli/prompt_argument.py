"""A PROMPT argument, where `-` is standard input."""

import sys

from agytui.errors import Problem
from agytui.supervisor.prompts import PROMPT_LIMIT, check_prompt


def read_prompt(argument: str) -> str:
    try:
        text = sys.stdin.buffer.read(4 * PROMPT_LIMIT + 4).decode("utf-8-sig") if argument == "-" else argument
    except UnicodeDecodeError as error:
        raise Problem(f"The prompt on standard input is not UTF-8: {error}") from error
    check_prompt(text)
    return text
