"""Rows that only agy writes, built from its documented field numbers and not from our own schema."""

import json
import sqlite3
import time
from contextlib import closing

SCHEMA = """
PRAGMA user_version = 1; PRAGMA journal_mode = WAL;
CREATE TABLE trajectory_meta (trajectory_id text PRIMARY KEY, cascade_id text);
CREATE TABLE steps (idx integer PRIMARY KEY, step_type integer, status integer, metadata blob, step_payload blob);
CREATE INDEX idx_steps_status ON steps (status);
CREATE INDEX idx_steps_step_type ON steps (step_type);
CREATE TABLE gen_metadata (idx integer PRIMARY KEY, data blob);
CREATE TABLE executor_metadata (idx integer PRIMARY KEY, data blob);
CREATE TABLE parent_references (idx integer PRIMARY KEY, data blob);
CREATE TABLE trajectory_metadata_blob (id text PRIMARY KEY, data blob);
INSERT INTO trajectory_meta VALUES ('first', '');
"""


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def encode(fields):
    """A protobuf message from {number: value}; a list repeats the field."""
    out = b""
    for number, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                out += _varint(number << 3) + _varint(value)
            elif value is not None:
                raw = encode(value) if isinstance(value, dict) else value.encode() if isinstance(value, str) else value
                out += _varint(number << 3 | 2) + _varint(len(raw)) + raw
    return out


def usage(fresh, cached=0, output=10, response_id=None):
    return {1: 1016, 2: fresh, 5: cached, 3: output, 11: response_id}


def sql(path, *statements):
    with closing(sqlite3.connect(path)) as db, db:
        for statement in statements:
            db.execute(*statement) if isinstance(statement, tuple) else db.execute(statement)


class Builder:
    """Writes a conversation. The file stays open, with its rows in the -wal, until `close`."""

    def __init__(self, path, started=None, parent=None):
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.now = started or time.time()
        self.db = sqlite3.connect(path, isolation_level=None)
        self.db.executescript("PRAGMA synchronous = OFF;" + SCHEMA)
        self.db.execute("INSERT INTO trajectory_metadata_blob VALUES ('main', ?)", (encode({5: parent}),))

    def _next(self, table):
        return self.db.execute(f"SELECT ifnull(max(idx) + 1, 0) FROM {table}").fetchone()[0]

    def step(self, kind, body, status=3, metadata=None, index=None):
        self.now += 0.001
        index = self._next("steps") if index is None else index
        stamp = encode({1: {1: int(self.now), 2: int(self.now % 1 * 1e9)}, **(metadata or {})})
        row = index, kind, status, stamp, encode({1: kind, 4: status, 5: stamp, **body})
        self.db.execute("INSERT OR REPLACE INTO steps VALUES (?, ?, ?, ?, ?)", row)
        return index

    def prompt(self, text="Go."):
        return self.step(14, {19: {2: text}})

    def reply(
        self, spent, text="Done.", used=20_000, start=0, reason=0, limit=256_000, model="gemini-4-carbon", attempts=None
    ):
        index = self.step(15, {20: {1: text}}, metadata={9: spent})
        chat = {4: spent, 9: {1: start, 10: {1: used, 2: reason, 4: limit}}, 17: attempts or {2: spent}, 19: model}
        self.generation({1: chat, 2: _varint(index)})
        return index

    def generation(self, fields):
        self.db.execute("INSERT INTO gen_metadata VALUES (?, ?)", (self._next("gen_metadata"), encode(fields)))

    def tool(self, name, arguments, result="", typed=None, status=3):
        """A generic step, as agy writes every tool call from 1.2."""
        body = {140: {2: {1: result, 6: typed and {1: "type.googleapis.com/gemini_coder.Step", 2: typed}}}}
        return self.step(132, body, status, {4: {1: "call_1", 2: name, 3: json.dumps(arguments)}})

    def close(self):
        self.db.close()
        return self.path
