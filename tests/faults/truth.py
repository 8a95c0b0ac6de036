"""What must hold after any fault, worked out without agytui's readers."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from agytui.paths import data_dir

_USAGE = {"input": 2, "cache_read": 5, "output": 3, "thinking": 9}


def _fields(raw):
    return {field.field_number: field.data for field in UnknownFieldSet(Empty.FromString(raw))}


def _finished_steps(path):
    with tempfile.TemporaryDirectory() as folder:
        for part in filter(Path.exists, (path, Path(f"{path}-wal"))):
            shutil.copy(part, folder)
        with closing(sqlite3.connect(Path(folder, path.name))) as db:
            if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'steps'").fetchone():
                return [_fields(blob) for (blob,) in db.execute("SELECT metadata FROM steps WHERE status = 3")]
    return []


def assert_exact_totals(home):
    """Every step's usage, with a step that is in several copies of a conversation counted once."""
    paths = home.path.rglob("conversations/*.db")
    steps = {(path.stem, step[1], step[9]) for path in paths for step in _finished_steps(path) if step.get(9)}
    usages = [_fields(usage) for *_, usage in steps]
    spent = {name: sum(usage.get(number, 0) for usage in usages) for name, number in _USAGE.items()}
    totals = home.json("report")["totals"]
    assert {name: totals[name] for name in spent} == spent
    return totals


def strays(home):
    """Hidden files other than locks, agy's logs and notes of running processes: all are ours only for a moment."""
    passing = data_dir() / "logs", data_dir() / "running"
    files = (path for path in home.path.rglob("*") if path.is_file() and ".git/" not in str(path))
    hidden = (path for path in files if path.name[0] == "." or path.parent in passing)
    return [path for path in hidden if not (path.name.endswith(".lock") or "standin" in path.name)]
