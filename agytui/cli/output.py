"""What the commands share: JSON, tables and progress."""

import json
import sys
from collections.abc import Iterable, Sequence

import click

from agytui.text import clean

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def print_json(value: dict[str, object]) -> None:
    click.echo(json.dumps(value, indent=2))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]], *, text_columns: int = 1) -> None:
    """The first `text_columns` are set to the left and figures to the right. Nothing is cut or read as markup."""
    from rich.cells import cell_len

    table = [headings, *rows] if any(headings) else list(rows)
    widths = [max(cell_len(row[column]) for row in table) for column in range(len(headings))]
    for row in table:
        cells = (
            cell + pad if column < text_columns else pad + cell
            for column, cell in enumerate(row)
            for pad in [" " * (widths[column] - cell_len(cell))]
        )
        click.secho("  ".join(cells).rstrip(), bold=row is headings or None)


def show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        click.echo("\r\x1b[K" + (f"Indexing conversations: {done:,} of {total:,}" * (done < total)), nl=False, err=True)


def warn(message: str) -> None:
    click.echo(clean(message), err=True)
