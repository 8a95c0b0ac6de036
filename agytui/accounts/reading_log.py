"""An account's past readings. `record_reading` logs one whenever a bucket's level has changed."""

from contextlib import suppress

import msgspec

from agytui.accounts.readings import Reading, log_paths

_DECODER = msgspec.json.Decoder(Reading)


def logged_readings(account_id: str, since: float = 0) -> list[Reading]:
    """Oldest first, with only `at` and `buckets`. A damaged line is left out."""
    found = []
    for line in _lines(account_id):
        try:
            found.append(_DECODER.decode(line))
        except ValueError:
            continue
    return sorted((reading for reading in found if reading.at >= since), key=lambda reading: reading.at)


def _lines(account_id: str) -> list[bytes]:
    lines: list[bytes] = []
    with suppress(OSError):
        for path in log_paths(account_id):
            lines += path.read_bytes().splitlines() if path.exists() else ()
    return lines
