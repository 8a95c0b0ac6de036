"""Small tools for laying out lines of text. Outside text only ever goes in as plain strings, never as markup."""

from collections.abc import Iterable

from rich.console import Console
from rich.table import Table
from rich.text import Text
from textual.strip import Strip

WARN_SHARE, BAD_SHARE = 0.7, 0.9
EIGHTHS = " ▁▂▃▄▅▆▇█"


def level(spent: float) -> str:
    """The style for something of which this share is used up."""
    return "bad" if spent >= BAD_SHARE else "warn" if spent >= WARN_SHARE else "good"


def spread(left: Text, right: Text, width: int) -> Text:
    """`left` and `right` at the two ends of a line. The left gives way."""
    line = left.copy()
    line.truncate(max(0, width - right.cell_len - bool(right)), overflow="ellipsis", pad=True)
    return Text.assemble(line, " " if right else "", right)


def joined(parts: Iterable[Text | str], width: int | None = None, gap: str = " · ") -> Text:
    """As many of the parts as fit."""
    line = Text()
    for part in filter(None, parts):
        longer = Text.assemble(line, (gap if line else "", "muted"), part)
        if width is not None and line and longer.cell_len > width:
            break
        line = longer
    return line


def wrapped(console: Console, text: Text | str, width: int, style: str = "") -> list[Text]:
    lines = (Text(text, style) if isinstance(text, str) else text).wrap(
        console, max(2, width), overflow="fold", tab_size=4
    )
    return list(lines)


def hanging(head: Text, text: Text) -> Table:
    """The text wraps beside the head, not under it."""
    grid = Table.grid(padding=(0, 1))
    grid.add_row(head, text)
    return grid


def hint(key: str, what: str) -> Text:
    """A click on it presses the key."""
    return Text.assemble((key, "key"), " ", (what, "muted"), meta={"press": key})


def key_line(hints: Iterable[Text], always: Iterable[Text], width: int) -> Text:
    """A screen's last line: as many hints as fit, and at the right those that are always there."""
    right = joined(always, gap="  ") + " "
    return spread(Text(" ") + joined(hints, width - right.cell_len - 3, gap="  "), right, width)


def marked(chosen: bool) -> tuple[str, str]:
    """What goes before a row of a list in which some are chosen."""
    return "● " if chosen else "  ", "accent"


def diff_line(line: str) -> Text:
    return Text(line, {"+": "good", "-": "bad"}.get(line[:1], "muted"))


def to_strip(console: Console, line: Text) -> Strip:
    return Strip(Text.assemble(line, end="").render(console))
