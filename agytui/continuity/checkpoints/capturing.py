"""Stores a workspace as a tree. The bytes go to `git fast-import`, so no attribute or filter ever sees them."""

import os
import re
import stat
from collections.abc import Sequence
from typing import IO

import msgspec
from msgspec import Struct

from agytui.config.schema import Checkpoints
from agytui.continuity.checkpoints import exclusions, git
from agytui.continuity.checkpoints.disk import Unsaveable, read_entry
from agytui.continuity.checkpoints.model import LINK, USUAL_MODES
from agytui.continuity.checkpoints.scanning import MEGABYTE, UNSETTLED, Scan
from agytui.continuity.checkpoints.store import Store

_NEEDS_ESCAPE = re.compile(rb'[\x00-\x1f"\\]')


class Capture(Struct):
    """The newest tree, and what tells which of its files need not be read again."""

    tree: str = ""
    stamps: dict[bytes, int] = {}
    modes: dict[bytes, int] = {}
    folders: list[bytes] = []
    skipped: int = 0


def capture(store: Store, limits: Checkpoints, ignored: Sequence[bytes] = ()) -> Capture:
    """`ignored` are left out beside what git ignores now. The caller holds the lock."""
    last = store.load("capture", Capture) or Capture()
    try:
        return _capture(store, limits, ignored, last)
    except git.GitFailed:
        if not last.tree:
            raise
        return _capture(store, limits, ignored, Capture())  # the last tree may be what is damaged


def commit_header(ref: str, at: float, message: bytes) -> bytes:
    return b"commit %s\ncommitter agytui <> %d +0000\n%s" % (ref.encode(), at, _data(message))


def _capture(store: Store, limits: Checkpoints, ignored: Sequence[bytes], last: Capture) -> Capture:
    scan, known = Scan(store, limits, ignored, last.folders), last.stamps
    changed = [path for path, stamp in scan.stamps.items() if stamp == UNSETTLED or known.get(path) != stamp]
    for path in filter(exclusions.has_secret_name, changed):
        del scan.stamps[path]
        scan.notes.skipped[path] = "secret"
    scan.drop_ignored([path for path in changed if path not in known and path in scan.stamps])
    scan.notes.modes = {path: mode for path, mode in last.modes.items() if path in scan.stamps}

    with git.talk(store.path, "fast-import", "--quiet", "--done") as (stream, answer):
        stream.write(commit_header("refs/draft", 0, b""))
        if last.tree:
            stream.write(b'M 040000 %s ""\n' % last.tree.encode())
        for path in known.keys() - scan.stamps.keys():
            stream.write(b"D %s\n" % _quoted(path))
        for path in changed:
            if path in scan.stamps:
                _store_file(stream, scan, path, os.path.join(store.root, path), limits.max_file_mb * MEGABYTE)
        stream.write(b"M 100644 inline notes\n" + _data(msgspec.msgpack.encode(scan.notes)))
        stream.write(b'ls ""\n\nreset refs/draft\n\ndone\n')
        stream.flush()
        tree = answer.readline().partition(b" tree ")[2][:40].decode()

    captured = Capture(tree, scan.stamps, scan.notes.modes, list(scan.notes.folders), len(scan.notes.skipped))
    if changed or tree != last.tree:
        store.write("capture", msgspec.msgpack.encode(captured))
    return captured


def _store_file(stream: IO[bytes], scan: Scan, path: bytes, full_path: bytes, limit: int) -> None:
    scan.notes.modes.pop(path, None)
    try:
        entry = read_entry(full_path, limit)
        if entry and exclusions.holds_secret(entry[1]):
            raise Unsaveable("secret")
    except Unsaveable as reason:
        entry, scan.notes.skipped[path] = None, str(reason)
    if entry is None:
        del scan.stamps[path]
        stream.write(b"D %s\n" % _quoted(path))
        return
    mode, content = entry
    if mode not in USUAL_MODES:
        scan.notes.modes[path] = mode
    in_git = LINK if mode == LINK else stat.S_IFREG | (0o755 if mode & stat.S_IXUSR else 0o644)
    stream.write(b"M %o inline %s\n%s" % (in_git, _quoted(path), _data(content)))


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)


def _quoted(path: bytes) -> bytes:
    return b'"files/%s"' % _NEEDS_ESCAPE.sub(lambda found: b"\\%03o" % found[0][0], path)
