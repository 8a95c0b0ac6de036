"""`agytui status`"""

import re
import time
from contextlib import suppress
from heapq import nlargest

import click

from agytui import formats
from agytui.accounts import wording
from agytui.accounts.pool import Account, load_pool
from agytui.accounts.standing import Facts, bars, state, tightest
from agytui.agy.walls import wall_in
from agytui.cli.output import json_option, print_json, print_table, show_progress
from agytui.conversations import database, folders
from agytui.errors import Problem
from agytui.ledger import queries
from agytui.ledger.store import open_ledger

_NEWEST = 3


@click.command("status")
@click.option("--line", is_flag=True, help="Print one short line on the active account, for tmux or a shell prompt.")
@json_option
def command(line: bool, as_json: bool) -> None:
    """Show accounts and quota, from stored readings."""
    now, pool = time.time(), load_pool()
    if line and as_json:
        raise click.UsageError("Choose one of --line and --json.")
    if line:
        click.echo(_line(_quick_facts(pool.current, now), now))
        return
    from agytui.ledger import indexer

    with open_ledger() as db:
        indexer.update(db, pool.accounts, show_progress, since=now - queries.WALL_MEMORY)  # for quota errors
        known = [queries.account_facts(db, account, now) for account in pool.listed]
    if as_json:
        print_json({"accounts": [{**_as_json(facts, now), "active": facts.account == pool.current} for facts in known]})
        return
    for number, facts in enumerate(known):
        if number:
            click.echo()
        _print(facts, now)


def _quick_facts(account: Account, now: float) -> Facts:
    """A prompt cannot wait for indexing, so a quota error that the ledger lacks is sought only in the newest files."""
    facts = Facts.without_ledger(account)
    with suppress(Problem), open_ledger() as db:
        facts = queries.account_facts(db, account, now)
    files = folders.conversation_files(account.gemini_dir)
    newest = nlargest(_NEWEST, files, key=lambda path: files[path].modified)
    walls = set(facts.walls)
    for path in (path for path in newest if files[path].modified > now - queries.WALL_MEMORY):
        from agytui.conversations.reader import closing_failure, newest_context

        with suppress(database.Unreadable):
            context, failure = database.read(path, lambda db: (newest_context(db), closing_failure(db)))
            if context and failure and (wall := wall_in(failure.details, context.model, failure.at)):
                walls.add(wall)
    return Facts(account, facts.reading, tuple(sorted(walls, key=lambda wall: wall.at)), facts.last_replies)


def _line(facts: Facts, now: float) -> str:
    """The tightest bucket of each pool."""
    account, shown = facts.account, bars(facts, now)
    parts = []
    for pool in dict.fromkeys(bar.pool for bar in shown):
        own = [bar for bar in shown if bar.pool == pool]
        bar = tightest(own) or own[0]
        back = f"back {formats.clock(bar.resets_at, now)}" if bar.resets_at else "spent"
        parts.append(f"{bar.label} {back if bar.blocked else wording.figure(bar)}")
    if account.trouble or not account.enabled:
        parts = [state(account, shown).replace("_", " ")]
    elif wording.is_stale(facts.reading, now):
        parts.append(wording.age(facts.reading, now).removesuffix(", stale"))
    said = " · ".join(parts) or ("no reading" if account.kind == "personal" else account.kind)
    return re.sub(r"[#$`]", "_", f"{account.name}: {said}")  # tmux and prompts would expand these


def _as_json(facts: Facts, now: float) -> dict[str, object]:
    shown, reading = bars(facts, now), facts.reading
    return {
        "name": facts.account.name,
        "email": reading.email or None,
        "plan": reading.plan or None,
        "kind": facts.account.kind,
        "state": state(facts.account, shown),
        "read_at": formats.rfc3339(reading.at) if reading.buckets else None,
        "buckets": [
            {
                "id": bar.id,
                "remaining": bar.remaining,
                "resets_at": formats.rfc3339(bar.resets_at),
                "blocked": bar.blocked,
            }
            for bar in shown
        ],
    }


def _print(facts: Facts, now: float) -> None:
    shown, reading = bars(facts, now), facts.reading
    about = (
        facts.account.name,
        reading.email,
        reading.plan,
        state(facts.account, shown).replace("_", " "),
        wording.age(reading, now),
    )
    click.secho(" · ".join(filter(None, about)), bold=True)
    if shown:
        rows = (
            (bar.label, "".join(wording.drawn(bar, 20)), wording.figure(bar), wording.reset(bar, now)) for bar in shown
        )
        print_table(("Bucket", "", "Left", ""), rows, text_columns=4)
    if not reading.buckets and facts.account.kind == "personal":
        click.echo("No quota reading yet. Once `agytui connect` has been run, one arrives whenever you use agy.")
