"""`agytui report --by turn`"""

import sqlite3
from datetime import datetime

import click

from agytui import formats
from agytui.accounts.pool import load_accounts
from agytui.accounts.secrets import mask_secrets
from agytui.cli.output import Report, print_table
from agytui.ledger.periods import Period
from agytui.ledger.turn_costs import Cost, TurnCost, add_prompts, turn_costs
from agytui.text import one_line

_SHOWN = 15
_COLUMNS = ("key", "conversation", "step", "at", "title", "prompt", "calls", "total", *Cost._fields, "estimated")


def turn_report(db: sqlite3.Connection, period: Period, *, whole: bool) -> Report:
    """A person is shown only the dearest; `whole` is for JSON and CSV."""
    every = turn_costs(db, period)
    turns = every if whole else every[:_SHOWN]
    mask_secrets(load_accounts())
    add_prompts(turns)
    rows = [_row(turn) for turn in turns]
    groups = [dict(zip(_COLUMNS, row, strict=True)) for row in rows]
    return Report({"groups": groups}, _COLUMNS, rows, lambda: _show(turns, len(every)))


def _row(turn: TurnCost) -> tuple[object, ...]:
    about = turn.conversation, turn.step, formats.rfc3339(turn.at), turn.title or None, turn.prompt or None
    return f"{turn.conversation}:{turn.step}", *about, turn.calls, turn.total, *turn.cost, turn.estimated


def _show(turns: list[TurnCost], count: int) -> None:
    if not turns:
        click.echo("No turns.")
        return
    headings = ("Began", "Id", "Prompt", "Total", "Input", "Cache", "Answer", "Think", "Retry", "Agents", "Compact")
    print_table(headings, map(_line, turns), text_columns=3)
    if count > len(turns):
        click.echo(f"The {len(turns)} most expensive of {count:,} turns. --csv and --json give them all.")
    click.echo("`agytui show ID` and `agytui export ID` open one's conversation.")


def _line(turn: TurnCost) -> list[str]:
    said = turn.prompt or turn.title or ("(untitled)" if turn.path else "(deleted)")
    about = [f"{datetime.fromtimestamp(turn.at):%Y-%m-%d %H:%M}", turn.conversation[:8], one_line(said, 24)]
    return [*about, turn.figure("total"), *map(turn.figure, Cost._fields)]
