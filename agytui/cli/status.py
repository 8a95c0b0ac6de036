"""`agytui status`"""

import time

import click

from agytui import formats
from agytui.accounts import wording
from agytui.accounts.pool import load_pool
from agytui.accounts.standing import Facts, bars, state
from agytui.cli.output import json_option, print_json, print_table, show_progress
from agytui.ledger import indexer, queries
from agytui.ledger.store import open_ledger


@click.command("status")
@json_option
def command(as_json: bool) -> None:
    """Show accounts and quota, from stored readings."""
    now, pool = time.time(), load_pool()
    with open_ledger() as db:
        indexer.update(db, pool.accounts, show_progress, since=now - queries.WALL_MEMORY)  # for quota errors
        known = [queries.account_facts(db, account, now) for account in pool.listed]
    if as_json:
        print_json({"accounts": [{**_as_json(facts, now), "active": facts.account == pool.current} for facts in known]})
        return
    for number, facts in enumerate(known):
        click.echo("\n" * bool(number), nl=False)
        _print(facts, now)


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
        click.echo("No quota reading yet. Run `agytui connect` once, and one arrives whenever you use agy.")
