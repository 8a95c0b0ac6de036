"""The status line itself. It always exits 0, because agy prints any failure into the conversation."""

import os
import sys
import time

from agytui import formats
from agytui.accounts import wording
from agytui.accounts.pool import MAIN, Account, load_pool
from agytui.accounts.readings import Reading, record_reading
from agytui.accounts.standing import Facts, bars, tightest
from agytui.agy.statusline import Payload, parse_payload
from agytui.agy.walls import Wall, wall_in
from agytui.errors import Problem

INPUT_LIMIT = 4 * 2**20


def run(account: str = MAIN) -> None:
    try:
        line = _line(account, time.time())
    except Problem as problem:
        line = f"agytui: {problem}"
    sys.stdout.buffer.write(f"{line}\n".encode(errors="replace"))


def _line(account_id: str, now: float) -> str:
    if sys.stdin.isatty():
        raise Problem("agy calls this command with JSON on standard input; `agytui connect` sets that up")
    raw = sys.stdin.buffer.read(INPUT_LIMIT + 1)
    if len(raw) > INPUT_LIMIT:
        raise Problem(f"the status-line input is over the limit of {INPUT_LIMIT >> 20} MiB")
    payload = parse_payload(raw, now)
    account = next((account for account in load_pool().listed if account.id == account_id), None)
    if account is None:
        raise Problem("this account has been removed")
    reading, trouble = Reading(now, payload.email, payload.plan, payload.buckets), ""
    try:
        reading = record_reading(account.id, reading)
    except OSError as error:
        trouble = f"reading not saved: {error.strerror}"
    context, walls = _from_conversation(account, payload)
    parts = (context, _quota(Facts(account, reading, walls), payload.model, now), trouble)
    return " · ".join(filter(None, parts)) or "agytui: waiting for the first turn"


def _from_conversation(account: Account, payload: Payload) -> tuple[str, tuple[Wall, ...]]:
    """The payload has only the advertised window, and its quota lags behind a quota error."""
    name = f"{payload.conversation}.db"
    if not payload.conversation or os.path.basename(name) != name:
        return "", ()
    from agytui.conversations import database, folders
    from agytui.conversations.gauge import gauge
    from agytui.conversations.reader import closing_failure, newest_context
    from agytui.conversations.wording import fill

    for root in folders.roots(account.gemini_dir):
        if os.path.exists(root / name):
            try:
                context, failure = database.read(str(root / name), lambda db: (newest_context(db), closing_failure(db)))
            except database.Unreadable:
                return "context ?", ()
            wall = wall_in(failure.details, context.model, failure.at) if failure and context else None
            return f"context {fill(gauge(context))}" if context else "", (wall,) if wall else ()
    return "", ()


def _quota(facts: Facts, model: str, now: float) -> str:
    shown = bars(facts, now)
    bar = tightest(shown, model)
    if bar is None:
        return ""
    timing = f", {wording.reset(bar, now).partition(' · ')[0]}" if bar.resets_at and bar.resets_at > now else ""
    old = bar.note != "error" and now - facts.reading.at > formats.MINUTE
    age = f" ({formats.span(now - facts.reading.at)} ago)" if old else ""
    return f"{bar.label} {'blocked' if bar.note == 'disabled' else wording.figure(bar) + ' left'}{timing}{age}"
