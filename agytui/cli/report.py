"""`agytui report`"""

import re
import time
from datetime import date, datetime, timedelta

import click

from agytui import formats
from agytui.accounts.pool import load_accounts
from agytui.cli.output import json_option, print_json, print_table, show_progress, warn
from agytui.ledger import indexer, queries, reports
from agytui.ledger.store import open_ledger
from agytui.text import one_line

_HEADINGS = ("Conversations", "Calls", "Compactions", "Input", "Cache read", "Output", "Thinking")
_UNITS = {"h": formats.HOUR, "d": formats.DAY, "w": 7 * formats.DAY}
_DAYS_AGO = {"today": 0, "yesterday": 1}


def _moment(_context: click.Context, _option: click.Parameter, text: str | None) -> float:
    if text is None:
        return 0
    word = text.strip().lower()
    if found := re.fullmatch(r"(\d{1,6}) ?([hdw])", word):
        return time.time() - int(found[1]) * _UNITS[found[2]]
    if word in _DAYS_AGO:
        word = str(date.today() - timedelta(_DAYS_AGO[word]))
    try:
        return datetime.fromisoformat(word.upper()).timestamp()
    except (ValueError, OverflowError):
        raise click.BadParameter(
            f"{text!r} is not a time. Try 2027-01-31, 2027-01-31T09:00, 7d, 12h or today."
        ) from None


@click.command("report")
@click.option(
    "--since", metavar="WHEN", callback=_moment, help="A local date or time, today, yesterday, 12h, 7d or 2w."
)
@click.option("--by", type=click.Choice(list(reports.GROUPS), case_sensitive=False), help="Give a row for each.")
@json_option
def command(since: float, by: str | None, as_json: bool) -> None:
    """Add up token usage over all history."""
    accounts = load_accounts()
    with open_ledger() as db:
        indexer.update(db, accounts, show_progress)
        totals, skipped = reports.totals(db, since), queries.skipped(db)
        groups = reports.totals_by(db, by, since) if by else {}
        titles = reports.titles(db) if by == "conversation" else {}
    if by == "account":
        names = {account.id: account.name for account in accounts}
        groups = {names.get(key, key): row for key, row in groups.items()}
    if as_json:
        rows = {"groups": [{"key": key or None, **row._asdict()} for key, row in groups.items()]} if by else {}
        print_json({"totals": totals._asdict(), **rows, "skipped": [entry._asdict() for entry in skipped]})
        return

    def name(key: str) -> str:
        return (
            one_line(f"{key[:8]} {titles[key] or '(deleted or untitled)'}", 40)
            if titles
            else formats.short_path(key) or "(unknown)"
        )

    labelled = [*((name(key), row) for key, row in groups.items()), ("Total", totals)]
    print_table(((by or "").title(), *_HEADINGS), ((label, *(f"{n:,}" for n in row)) for label, row in labelled))
    if not (totals.conversations or since):
        warn("No conversations found under ~/.gemini. Run agy, or try `agytui --demo`.")
    for path, reason in skipped:
        warn(f"Skipped {formats.short_path(path)}: {reason}")
