"""What a check found, in words that are safe to paste into a bug report."""

import getpass
import os
import re
from contextlib import suppress
from typing import Literal

from msgspec import Struct

from agytui.masking import mask
from agytui.text import clean

Status = Literal["ok", "note", "warn", "fail"]
MARKS: dict[Status, str] = {"ok": "✓", "note": "·", "warn": "▲", "fail": "✗"}

_CREDENTIALS = re.compile(r"(?<=://)(?!user@host)[^\s/]*@")
_EMAIL = re.compile(r"[\w.+%'-]{1,64}@[\w-]+(?:\.[\w-]+)+")
_PATH = re.compile(r"[/\\]\S+")
_HOMES = re.compile(r"([/\\](?:home|Users)[/\\])(?:[^/\\\n]+(?=[/\\])|[^/\\\s]+)")


class Finding(Struct, frozen=True):
    check: str
    status: Status
    text: str
    fix: str = ""

    @classmethod
    def failed(cls, check: str, problem: object, fix: str = "") -> "Finding":
        """A problem's first sentence is its cause, and the rest its fix. `fix` is for one that names none."""
        cause, _, own_fix = str(problem).partition(". ")
        return cls(check, "fail", f"{cause.rstrip('.')}.", own_fix or fix)


def safe_to_paste(text: str) -> str:
    """Without secrets, e-mail addresses, or the user's name in a path."""
    home = os.path.expanduser("~").rstrip(os.sep)
    names = {os.path.basename(home)} - {"home"}
    with suppress(OSError, KeyError):
        names.add(getpass.getuser())
    for spelling in filter(None, {home, os.path.realpath(home or os.sep).rstrip(os.sep)}):
        text = re.sub(rf"(?<![\w/\\]){re.escape(spelling)}(?![\w-])", "~", text)
    text = _EMAIL.sub("[e-mail]", _CREDENTIALS.sub("", mask(clean(text))))
    name = re.compile(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, filter(None, names))) or '(?!)'})(?![^\W_])", re.I)
    return _HOMES.sub(r"\1[user]", _PATH.sub(lambda path: name.sub("[user]", path[0]), text))
