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
from agytui.agy.statusline import Line, Payload, news_in, parse_payload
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
    with suppress(OSError, ValueError, TypeError, Problem):  # missing or half-written
        kept_for, made, states, written, fields = json.loads((data_dir() / _FOLDER / slot).read_bytes())
        line = Line(*fields)
        if kept_for == key and made <= now < line.until and _states(line.files) == states and _no_news(line, written):
            return line.text

    from agytui.cli.statusline_text import compose

    line = compose(account, payload, now)
    kept = key, now, _states(line.files), _written(line) if line.settled else None, line
    with suppress(OSError):
        path = private_dir(_FOLDER) / slot
        path.touch(mode=0o600)
        path.write_bytes(json.dumps(kept).encode())
    return line.text


def _no_news(line: Line, written: object) -> bool:
    if not line.conversation or _written(line) == written:
        return True
    from agytui.conversations import database

    return database.read(line.conversation, news_in) == line.news


def _written(line: Line) -> list[str]:
    return _states([line.conversation, f"{line.conversation}-wal"])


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
