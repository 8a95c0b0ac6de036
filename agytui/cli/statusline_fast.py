"""The status line's way in. It always exits 0, because agy prints any failure into the conversation.

Most calls bring nothing new, and the imports that compose a line cost several times Python's own start. So a line is
kept with the input and the state of the files that it was made from, and is printed again while those stand.
"""

import json
import os
import time
from contextlib import suppress
from zlib import crc32

from agytui.agy.callback import read_input, write_output
from agytui.agy.statusline import Payload, parse_payload
from agytui.errors import Problem
from agytui.paths import data_dir, private_dir

_FOLDER = "lines"
_SLOTS = 64


def run(account: str = "") -> None:
    try:
        line = _line(account, parse_payload(read_input("the status-line input")), time.time())
    except Problem as problem:
        line = f"agytui: {problem}"
    with suppress(OSError):  # agy has stopped listening
        write_output(line)


def _line(account: str, payload: Payload, now: float) -> str:
    slot, key = str(_checksum(account, payload.conversation) % _SLOTS), _checksum(account, payload)
    with suppress(OSError, ValueError, TypeError):  # missing, or half-written
        kept_for, made, until, files, states, line = json.loads((data_dir() / _FOLDER / slot).read_bytes())
        if kept_for == key and made <= now < until and _states(files) == states:
            return str(line)

    from agytui.cli.statusline_text import compose

    line, files, until = compose(account, payload, now)
    with suppress(OSError):
        (private_dir(_FOLDER) / slot).write_bytes(json.dumps([key, now, until, files, _states(files), line]).encode())
    return str(line)


def _checksum(*values: object) -> int:
    return crc32(ascii(values).encode())


def _states(files: list[str]) -> list[str]:
    states = []
    for path in files:
        try:
            found = os.stat(path)
            states.append(f"{found.st_ino} {found.st_size} {found.st_mtime_ns}")
        except (OSError, ValueError):
            states.append("")
    return states
