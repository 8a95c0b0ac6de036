"""The status line is reused only while nothing that it depends on has changed."""

import json
import time

import pytest

from agytui.accounts import manage
from agytui.accounts.readings import Reading, record_reading
from agytui.agy.quota import Bucket
from agytui.cli import statusline_text
from agytui.paths import data_dir
from tests.continuity.test_hook import loaded
from tests.rig.rows import Builder, usage


def payload(left=0.5, wait=100, **fields):
    bucket = {"remaining_fraction": left, "reset_time": "2099-01-01T00:00:00Z", "reset_in_seconds": wait}
    return {"conversation_id": "chat", "quota": {"gemini-5h": bucket}, **fields}


@pytest.fixture
def line(home):
    return lambda fields, *arguments: home.run("statusline", *arguments, input=json.dumps(fields)).stdout


def test_a_call_with_nothing_new_loads_nothing_heavy(home, line, monkeypatch):
    monkeypatch.setattr(statusline_text, "_KEPT_SECONDS", 600)
    chat = Builder(home.root / "chat.db")
    chat.reply(usage(9))
    first = line(payload())
    chat.tool("read_file", {"Path": "cart.py"})
    chat.close()
    again, modules = loaded("statusline", payload(wait=99, agent_state="working"))
    assert again == first and not modules & {"msgspec", "google.protobuf", "click"}


def test_whatever_is_new_shows_at_once(home, line):
    assert "50% left" in line(payload()) and "40% left" in line(payload(0.4))
    chat = Builder(home.root / "chat.db")
    for used in (20_000, 30_000):
        chat.reply(usage(used), used=used)
        assert f"context {used // 1000}K" in line(payload(0.4))
    chat.step(17, {24: {3: {1: "Individual quota reached. Resets in 2h13m7s.", 7: 429}}})
    assert " 0% left, back in 2 h 13 min" in line(payload(0.4))
    chat.prompt()
    chat.close()
    assert "40% left" in line(payload(0.4))
    record_reading("main", Reading(time.time(), buckets=(Bucket("gemini-5h", 0.1, 4070908800),)))  # by a second agy
    assert "10% left" in line(payload(0.4))
    account = manage.add("work", "personal")
    assert "40% left" in line(payload(0.4), "--account", account.id)
    manage.remove(account)
    assert "removed" in line(payload(0.4), "--account", account.id)


def test_a_kept_line_lapses_and_a_damaged_one_is_replaced(home, line, monkeypatch):
    first = line(payload())
    for slot in (data_dir() / "lines").iterdir():
        slot.write_bytes(slot.read_bytes()[:20])
    assert line(payload()) == first
    later = time.time() + 400 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    assert line(payload()) != first
