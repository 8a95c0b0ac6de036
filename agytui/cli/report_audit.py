"""`agytui report --audit`. It holds no prompt text, path or name of the person's."""

import sqlite3
from collections.abc import Iterator
from importlib.metadata import version

import click
import msgspec

from agytui import formats
from agytui.cli.output import Report, print_table
from agytui.ledger import periods
from agytui.ledger.audit import Audit, Spread, audit, audit_by
from agytui.ledger.periods import Period

_NUMBERED = ("project", "account", "conversation")


def audit_report(db: sqlite3.Connection, period: Period, by: str | None) -> Report:
    whole = audit(db, period)
    groups = {
        f"{by} {number}" if by in _NUMBERED else key or "unknown": found
        for number, (key, found) in enumerate(audit_by(db, by, period).items() if by else (), 1)
    }
    split = {"groups": [{"key": key, "audit": msgspec.to_builtins(found)} for key, found in groups.items()]}
    sections = {"all": whole, **groups}

    def show() -> None:
        click.secho(f"agytui {version('agytui')} audit, {periods.describe(period)}", bold=True)
        for key, found in sections.items():
            click.secho(f"\n{key}" if by else "", bold=True)
            _show(found)

    return Report(
        {"audit": msgspec.to_builtins(whole), **(split if by else {})},
        ("group", "figure", "model", "value"),
        [(key, *figure) for key, found in sections.items() for figure in _figures(found)],
        show,
    )


def _figures(found: Audit) -> Iterator[tuple[str, str | None, object]]:
    def flat(name: str, value: object) -> Iterator[tuple[str, None, object]]:
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from flat(f"{name}.{key}".lstrip("."), inner)
        elif not isinstance(value, list):
            yield name, None, value

    yield from flat("", msgspec.to_builtins(found))
    for limit in found.limits:
        for name in ("limit", "calls", "largest_context"):
            yield f"limits.{name}", limit.model, getattr(limit, name)


def _show(found: Audit) -> None:
    shrunk, cut, cache = found.compactions, found.truncations, found.cache
    rows = [("Calls", f"{found.calls:,}"), ("Prompt size", _spread(found.prompt_size))]
    rows.append(("Compactions", f"{shrunk.count:,}"))
    if shrunk.count:
        stalls = (("median", shrunk.median_stall), ("longest", shrunk.longest_stall))
        timed = ", ".join(f"{name} {formats.stall(seconds)}" for name, seconds in stalls if seconds is not None)
        rows += [("  Context before", _spread(shrunk.before)), ("  Context after", _spread(shrunk.after))]
        rows.append(("  Stall", timed or "not recorded"))
    rows += [
        ("Silent truncations", f"{cut.count:,}, which dropped {cut.tokens_dropped:,} tokens" if cut.count else "0"),
        ("Uncached input", f"{cache.uncached_input:,}"),
        (
            "  From cache misses",
            f"{_share(cache.miss_share, cache.miss_input)} in {formats.plural(cache.misses, 'call')}",
        ),
        ("  After compactions", _share(cache.refill_share, cache.refill_input)),
    ]
    print_table(("", ""), rows, text_columns=2)
    if found.limits:
        click.echo()
        print_table(
            ("Model", "Recorded limit", "Calls", "Largest context"),
            (
                (it.model or "unknown", _number(it.limit), f"{it.calls:,}", _number(it.largest_context))
                for it in found.limits
            ),
        )


def _number(value: int | None) -> str:
    return "not recorded" if value is None else f"{value:,}"


def _spread(spread: Spread) -> str:
    return "none" if spread.max is None else f"p50 {spread.p50:,}, p90 {spread.p90:,}, max {spread.max:,}"


def _share(share: float | None, tokens: int) -> str:
    return f"{tokens:,}" if share is None else f"{share:.1%} ({tokens:,})"
