"""The status line itself. It always exits 0, because agy prints any failure into the conversation."""

import os
import sys
import time

from agytui import formats
from agytui.accounts import wording
from agytui.accounts.pool import Account, load_accounts
from agytui.accounts.readings import Reading, record_reading
from agytui.accounts.standing import Facts, bars, tightest
from agytui.agy.statusline import Payload, parse_payload
from agytui.errors import Problem

INPUT_LIMIT = 4 * 2**20


def run() -> None:
    try:
        line = _line(time.time())
    except Problem as problem:
        line = f"agytui: {problem}"
    sys.stdout.buffer.write(f"{line}\n".encode(errors="replace"))


def _line(now: float) -> str:
    if sys.stdin.isatty():
        raise Problem("agy calls this command with JSON on standard input; `agytui connect` sets that up")
    raw = sys.stdin.buffer.read(INPUT_LIMIT + 1)
    if len(raw) > INPUT_LIMIT:
        raise Problem(f"the status-line input is over the limit of {INPUT_LIMIT >> 20} MiB")
    payload, account = parse_payload(raw, now), load_accounts()[0]
    reading, trouble = Reading(now, payload.email, payload.plan, payload.buckets), ""
    try:
        reading = record_reading(account.id, reading)
    except OSError as error:
        trouble = f"reading not saved: {error.strerror}"
    parts = (_context(account, payload), _quota(Facts(account, reading), payload.model, now), trouble)
    return " · ".join(filter(None, parts)) or "agytui: waiting for the first turn"


def _context(account: Account, payload: Payload) -> str:
    """From the conversation's file: the payload has only the advertised window."""
    name = f"{payload.conversation}.db"
    if not payload.conversation or os.path.basename(name) != name:
        return ""
    from agytui.conversations import database, folders
    from agytui.conversations.gauge import gauge
    from agytui.conversations.reader import newest_context
    from agytui.conversations.wording import fill

    for root in folders.roots(account.gemini_dir):
        if os.path.exists(root / name):
            try:
                context = database.read(str(root / name), newest_context)
            except database.Unreadable:
                return "context ?"
            return f"context {fill(gauge(context))}" if context else ""
    return ""


def _quota(facts: Facts, model: str, now: float) -> str:
    shown = bars(facts, now)
    bar = tightest(shown, model)
    if bar is None:
        return ""
    timing = f", {wording.reset(bar, now).partition(' · ')[0]}" if bar.resets_at and bar.resets_at > now else ""
    age = f" ({formats.span(now - facts.reading.at)} ago)" if now - facts.reading.at > formats.MINUTE else ""
    return f"{bar.label} {'blocked' if bar.note == 'disabled' else wording.figure(bar) + ' left'}{timing}{age}"
