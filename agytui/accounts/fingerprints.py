"""Knows an account's API key again without having it: after it has been replaced, or while the keyring is locked.

Only a key of Google's shape is noted, which is too long to be guessed from its hash. A shape alone would not do,
since many a source file has a public key for Maps or Firebase.
"""

import hashlib
import re
from contextlib import suppress

from agytui import records
from agytui.paths import data_dir, private_dir
from agytui.system import locks
from agytui.text import API_KEY

_FILE = "fingerprints.json"
_KEY = re.compile(API_KEY.encode())


def note_key(key: str) -> None:
    if _KEY.fullmatch(raw := key.encode(errors="replace")) and _fingerprint(raw) not in _known():
        with suppress(OSError), locks.exclusive(private_dir() / "fingerprints.lock"):
            records.save(data_dir() / _FILE, _known() | {_fingerprint(raw)})


def holds_noted_key(content: bytes) -> bool:
    keys = _KEY.findall(content) if b"AIza" in content or b"AQ." in content else []
    return bool(keys) and not _known().isdisjoint(map(_fingerprint, keys))


def _known() -> set[str]:
    return records.load(data_dir() / _FILE, set[str]) or set()


def _fingerprint(key: bytes) -> str:
    return hashlib.sha256(key).hexdigest()
