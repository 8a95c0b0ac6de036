"""A PROMPT argument, where `-` is standard input, and the options that say where it goes."""

import codecs
import sys
from pathlib import Path

import click

from agytui.errors import Problem
from agytui.supervisor.driving.prompts import PROMPT_LIMIT, check_prompt

account_option = click.option("--account", metavar="NAME", help="In place of the active account.")
folder_option = click.option(
    "--dir", "folder", type=click.Path(exists=True, file_okay=False, path_type=Path), help="The workspace."
)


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
