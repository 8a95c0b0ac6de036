"""`agytui report`"""

import sqlite3
import time
from collections.abc import Mapping

import click

from agytui import formats
from agytui.accounts.pool import load_accounts
from agytui.cli.output import Report, json_option, print_csv, print_json, print_table, show_progress, warn
from agytui.ledger import indexer, periods, queries, reports, store
from agytui.ledger.periods import Period
from agytui.text import one_line

_HEADINGS = ("Conversations", "Calls", "Compactions", "Input", "Cache read", "Output", "Thinking")


def _moment(_context: click.Context, _option: click.Parameter, text: str | None) -> Period:
    try:
        return periods.ALL_TIME if text is None else periods.parse_moment(text, time.time())
    except (ValueError, OverflowError, OSError):
        raise click.BadParameter(
            f"{text!r} is not a time. Try 2027-01-31, 2027-01-31T09:00, 7d, 12h or today."
        ) from None


@click.command("report")
@click.option(
    "--since", metavar="WHEN", callback=_moment, help="A local date or time, today, yesterday, 12h, 7d or 2w."
)
@click.option("--until", metavar="WHEN", callback=_moment, help="The same. A day counts to its end.")
@click.option("--by", type=click.Choice([*reports.GROUPS, "turn"], case_sensitive=False), help="Give a row for each.")
@click.option("--audit", is_flag=True, help="Prompt sizes, limits, compactions and cache misses; safe to paste.")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
def command(since: Period, until: Period, by: str | None, audit: bool, as_json: bool, as_csv: bool) -> None:
    """Add up token usage, over all history or a period.

    \b
    agytui report --by turn --since yesterday --until yesterday
    agytui report --by day --since 2w --csv
    agytui report --audit
    """
    period = Period(since.since, until.until)
    for wrong, why in (
        (period.since >= period.until, "--since must be before --until."),
        (as_json and as_csv, "Choose one of --json and --csv."),
        (audit and by == "turn", "An audit cannot be split by turn. Leave out one of the two."),
    ):
        if wrong:
            raise click.UsageError(why)
    accounts, set_aside = load_accounts(), store.ledgers_set_aside()

    def build(db: sqlite3.Connection, totals: reports.Totals) -> Report:
        if audit:
            from agytui.cli.report_audit import audit_report

            return audit_report(db, period, by)
        if by == "turn":
            from agytui.cli.report_turns import turn_report

            return turn_report(db, period, whole=as_json or as_csv)
        return _usage_report(db, period, by, totals, {account.id: account.name for account in accounts})

    def work() -> tuple[Report, reports.Totals, list[queries.Skipped]]:
        with store.open_ledger() as db:
            indexer.update(db, accounts, show_progress)
            db.execute("BEGIN")  # the rows and their total are of one moment
            totals = reports.totals(db, period)
            return build(db, totals), totals, queries.skipped(db)

    report, totals, skipped = store.once_more_if_damaged(work)
    for path in store.ledgers_set_aside() - set_aside:
        warn(store.set_aside_notice(path.name if audit else path))
    if audit:  # no paths
        skipped = [queries.Skipped("", reason) for _, reason in skipped]
    if as_json:
        left_out = [{"path": path or None, "reason": reason} for path, reason in skipped]
        print_json({"totals": totals._asdict(), **report.json, "skipped": left_out})
        return
    if as_csv:
        print_csv(report.columns, report.rows)
    else:
        if period != periods.ALL_TIME and not audit:
            click.echo(f"Tokens {periods.describe(period)}")
        report.show()
    if not totals.conversations and period == periods.ALL_TIME:
        warn("No conversations found under ~/.gemini. Run agy, or try `agytui --demo`.")
    for file, reason in skipped:
        warn(f"Skipped {formats.short_path(file) or 'a file'}: {reason}")


def _usage_report(
    db: sqlite3.Connection, period: Period, by: str | None, totals: reports.Totals, accounts: Mapping[str, str]
) -> Report:
    groups = reports.totals_by(db, by, period) if by else {}
    titles = reports.titles(db) if by == "conversation" else {}
    keyed = [(accounts.get(key, key) if by == "account" else key, row) for key, row in groups.items()]

    def label(key: str) -> str:
        if titles:
            return one_line(f"{key[:8]} {titles[key] or '(deleted or untitled)'}", 40)
        return formats.short_path(key) or "(unknown)"

    def show() -> None:
        rows = [*((label(key), row) for key, row in keyed), ("Total", totals)]
        print_table(((by or "").title(), *_HEADINGS), ((name, *(f"{n:,}" for n in row)) for name, row in rows))

    if not by:
        return Report({}, totals._fields, [totals], show)
    named = [{"key": key or None, **({"title": titles[key] or None} if titles else {})} for key, _ in keyed]
    return Report(
        {"groups": [{**name, **row._asdict()} for name, (_, row) in zip(named, keyed, strict=True)]},
        (by, *(["title"] if by == "conversation" else []), *totals._fields),
        [(*name.values(), *row) for name, (_, row) in zip(named, keyed, strict=True)],
        show,
    )
