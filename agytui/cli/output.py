"""What the commands share: JSON, CSV, tables and progress."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import click

from agytui.text import clean

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


class Report(NamedTuple):
    """The same figures for JSON, for CSV and for a person."""

    json: dict[str, object]
    columns: Sequence[str]
    rows: Iterable[Sequence[object]]
    show: Callable[[], None]


def print_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In UTF-8. Text is quoted, and gets a leading `'` where a spreadsheet would take it for a formula."""
    import csv
    import io

    def cell(value: object) -> object:
        return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")) else value

    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(cell, row) for row in (columns, *rows))
    click.echo(text.getvalue().encode(), nl=False)


def print_json(value: dict[str, object]) -> None:
    click.echo(json.dumps(value, indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], *, text_columns: int = 1) -> None:
    """The first `text_columns` are set to the left and figures to the right. Nothing is read as markup."""
    from rich.cells import cell_len

    table = [headings, *rows] if any(headings) else list(rows)
    widths = [max(cell_len(row[column]) for row in table) for column in range(len(headings))]
    shown = _fitting(table, widths, text_columns) if sys.stdout.isatty() else range(len(widths))
    for row in table:
        cells = (
            cell + pad if column < text_columns else pad + cell
            for column, cell in enumerate(row)
            if column in shown
            for pad in [" " * (widths[column] - cell_len(cell))]
        )
        click.secho("  ".join(cells).rstrip(), bold=row is headings or None)
    if left_out := [name for column, name in enumerate(headings) if column not in shown]:
        click.secho(f"No room for: {', '.join(left_out)}. A pipe or --json has all.", dim=True)


def _fitting(table: Sequence[Sequence[str]], widths: Sequence[int], text_columns: int) -> Sequence[int]:
    """The columns for this terminal. Figures give way, the empty ones first and then from the right."""
    shown, figures = list(range(len(widths))), range(len(widths) - 1, text_columns, -1)
    for column in sorted(figures, key=lambda column: any(row[column].strip("0·") for row in table[1:])):
        if sum(widths[each] + 2 for each in shown) - 2 > os.get_terminal_size().columns > 0:
            shown.remove(column)
    return shown


def show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        line = f"Indexing conversations: {done:,} of {total:,}" if done < total else ""
        click.echo(f"\r\x1b[K{line}", nl=False, err=True)


def warn(message: str) -> None:
    click.echo(clean(message), err=True)
