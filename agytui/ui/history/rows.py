"""A conversation as a row, and in detail."""

import time
from collections.abc import Collection, Sequence
from datetime import datetime

from rich.cells import cell_len
from rich.text import Text

from agytui import formats
from agytui.formats import plural, tokens
from agytui.ledger.search import Match
from agytui.supervisor.history.catalog import FACETS, Item, Row
from agytui.ui.lines import joined
from agytui.ui.pages.table import Column

_STATES = {"idle": "muted", "deleted": "muted", "working": "good", "failed": "bad", "died": "bad", "unreadable": "bad"}
_SPEAKERS = {"prompt": "you", "reply": "agy", "checkpoint": "summary", "failure": "error"}


def title_of(item: Item) -> str:
    return item.listed.title or ("(untitled)" if item.listed.path else f"(deleted) {item.listed.id[:8]}")


def columns(items: Collection[Item]) -> list[Column[Row]]:
    """No wider than their longest value, which leaves the rest to the titles."""

    def widest(facet: str, least: int, most: int) -> int:
        values = set(map(FACETS[facet], items))
        return min(most, max([least, *(cell_len(formats.short_path(value)) for value in values)]))

    found: list[Column[Row]] = [
        Column("Title", 0, _title, sort="title"),
        Column("Workspace", widest("workspace", 10, 18), _workspace, needs=100, sort="workspace", tail=True),
        Column("Model", widest("model", 6, 18), lambda row: (row.item.listed.model, "muted"), needs=112, sort="model"),
        Column("Account", widest("account", 8, 10), lambda row: row.item.account, needs=116, sort="account"),
        Column("Tokens", 7, lambda row: tokens(row.item.tokens), right=True, sort="tokens"),
        Column("Comp.", 6, _compactions, right=True, needs=60, sort="compactions"),
        Column("State", widest("state", 7, 10), _state, needs=70, sort="state"),
        Column("When", 9, _when, right=True, needs=44, sort="when"),
    ]
    several = len({item.account for item in items}) > 1
    return [column for column in found if several or column.sort != "account"]


def details(item: Item, excerpts: Sequence[Match], chosen: int | None, width: int, height: int) -> list[Text]:
    """`chosen` is the match that Enter goes to, if the excerpts are matches."""
    listed, usage = item.listed, item.listed.usage
    about = (Text(listed.id[:8], "third"), item.account, listed.model, formats.short_path(listed.workspace))
    figures = (
        plural(listed.calls, "call"),
        f"{tokens(usage.input)} input",
        f"{tokens(usage.cache_read)} cache",
        f"{tokens(usage.output)} output",
        f"{tokens(item.subagents)} subagents" if item.subagents else "",
        plural(listed.compactions, "compaction") if listed.compactions else "",
    )
    when = Text(datetime.fromtimestamp(listed.active_at).strftime("%Y-%m-%d %H:%M"), "muted")
    lines = [
        joined((*about, when)),
        joined((Text(figure, "muted") for figure in figures), width),
        *([Text()] if height > 6 else []),
    ]
    if not listed.path:
        return [*lines, Text("Its file was deleted, and its text with it. Only these figures are kept.", "muted")]
    room = max(1, height - len(lines))
    first = max(0, (chosen or 0) - room + 1) if chosen is not None else max(0, len(excerpts) - room)
    return lines + [_excerpt(match, number == chosen) for number, match in enumerate(excerpts)][first:]


def _excerpt(match: Match, chosen: bool) -> Text:
    speaker = _SPEAKERS.get(match.kind, match.kind)
    head = ("▸ " if chosen else "  ", "accent"), (f"{speaker:<8}", "key" if speaker == "you" else "muted")
    line = Text.assemble(*head)
    for number, part in enumerate(match.parts):
        line.append(part, "warn" if number % 2 else None)
        if number % 2:
            line.stylize("bold underline", len(line) - len(part))
    return line


def _title(row: Row) -> tuple[str, str]:
    item = row.item
    branch = f"{'  ' * (item.depth - 1)}└ " if item.depth else ""
    return branch + title_of(item), "" if row.matches and item.listed.path else "muted"


def _workspace(row: Row) -> tuple[str, str]:
    return formats.short_path(row.item.listed.workspace), "third"


def _compactions(row: Row) -> tuple[str, str]:
    count = row.item.listed.compactions
    return (str(count), "second") if count else ("·", "rule")


def _state(row: Row) -> tuple[str, str]:
    state = row.item.listed.state
    return "stopped" if state == "died" else state, _STATES.get(state, "warn")


def _when(row: Row) -> tuple[str, str]:
    at, now = row.item.listed.active_at, time.time()
    if abs(now - at) < 6 * formats.DAY:
        return formats.clock(at, now), "muted"
    return datetime.fromtimestamp(at).strftime("%d %b" if now - at < 330 * formats.DAY else "%b %Y"), "muted"
