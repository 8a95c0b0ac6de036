"""Stores a status-line reading and composes the line."""

import os

from agytui import formats
from agytui.accounts import wording
from agytui.accounts.pool import MAIN, accounts_dir, load_pool
from agytui.accounts.readings import Reading, reading_path, record_reading
from agytui.accounts.standing import Facts, bars, tightest
from agytui.agy.quota import statusline_buckets
from agytui.agy.statusline import Line, Payload, news_in
from agytui.agy.walls import Wall, wall_in
from agytui.conversations import database, folders
from agytui.errors import Problem

_KEPT_SECONDS = 10
"""A line has a countdown, and a reading's age is renewed this often."""


def compose(account_id: str, payload: Payload, now: float) -> Line:
    account = next((account for account in load_pool().listed if account.id == (account_id or MAIN)), None)
    if account is None:
        raise Problem("this account has been removed")
    reading, trouble = Reading(now, payload.email, payload.plan, statusline_buckets(payload.quota, now)), ""
    files, until = [str(accounts_dir())], now + _KEPT_SECONDS
    try:
        reading = record_reading(account.id, reading)
        files.append(str(reading_path(account.id)))
    except OSError as error:
        trouble, until = f"reading not saved: {error.strerror}", now

    plain_name = payload.conversation and os.path.basename(payload.conversation) == payload.conversation
    path = next(map(str, folders.copies(payload.conversation, [account.gemini_dir] if plain_name else [])), "")
    context, walls, news = _from_conversation(path) if path else ("", (), "")
    if not path:  # until it appears
        files += map(str, (*folders.roots(account.gemini_dir), folders.data_folder(account.gemini_dir)))
    parts = (context, _quota(Facts(account, reading, walls), payload.model, now), trouble)
    text, written = " · ".join(filter(None, parts)), database.signature(path)
    settled = bool(news and written and written.settled)
    return Line(text or "agytui: waiting for the first turn", until, files, path, news, settled)


def _from_conversation(path: str) -> tuple[str, tuple[Wall, ...], str]:
    """The payload has only the advertised window, and its quota lags behind a quota error."""
    from agytui.conversations.gauge import gauge
    from agytui.conversations.reader import closing_failure, newest_context
    from agytui.conversations.wording import fill

    try:
        context, failure, news = database.read(path, lambda db: (newest_context(db), closing_failure(db), news_in(db)))
    except database.Unreadable:
        return "context ?", (), ""
    wall = wall_in(failure.details, context.model, failure.at) if failure and context else None
    return f"context {fill(gauge(context))}" if context else "", (wall,) if wall else (), news


def _quota(facts: Facts, model: str, now: float) -> str:
    shown = bars(facts, now)
    bar = tightest(shown, model)
    if bar is None:
        return ""
    timing = f", {wording.reset(bar, now).partition(' · ')[0]}" if bar.resets_at and bar.resets_at > now else ""
    old = bar.note != "error" and now - facts.reading.at > formats.MINUTE
    age = f" ({formats.span(now - facts.reading.at)} ago)" if old else ""
    return f"{bar.label} {'blocked' if bar.note == 'disabled' else wording.figure(bar) + ' left'}{timing}{age}"
