"""What the list of checkpoints and a restore's preview share: files, and the diff of the one under the cursor."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rich.text import Text
from textual import work
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import OptionList, Static

from agytui.continuity.checkpoints.comparing import diff_lines
from agytui.continuity.checkpoints.model import Change, shown
from agytui.errors import Problem
from agytui.text import clean
from agytui.ui.bursts import Options
from agytui.ui.dialogs import Choice, LargeDialog

_MOST_ROWS, _MOST_LINES, _LONGEST_LINE = 1000, 600, 400
_ACTION_STYLES = {"rewrite": "warn", "create": "good", "delete": "bad"}
_LINE_STYLES = {"+": "added", "-": "removed", "@": "third", "\\": "muted"}


class Row(NamedTuple):
    word: str
    path: bytes
    change: Change | None = None
    remark: str = ""
    """In place of a diff."""


class Comparison(LargeDialog):
    BINDINGS = [
        Binding("left,[", "file(-1)"),
        Binding("right,]", "file(1)"),
        Binding("space,J", "page(1)"),
        Binding("K", "page(-1)"),
    ]

    def __init__(self, title: str, workspace: Path, choices: Sequence[Choice]) -> None:
        super().__init__(title, choices=choices)
        self.workspace = workspace
        self.files = Options(id="files")
        self._text = Static()
        self.diff = VerticalScroll(self._text, id="diff")
        self._rows: Sequence[Row] = ()

    def list_files(self, title: str, rows: Sequence[Row], if_none: str = "") -> None:
        self._rows, width = rows[:_MOST_ROWS], max((len(row.word) for row in rows), default=0)
        labels = [
            Text.assemble(
                (f"{row.word:<{width}} ", _ACTION_STYLES[row.change.action] if row.change else "muted"),
                shown(row.path),
                (f"  {row.remark}", "muted"),
            )
            for row in self._rows
        ]
        self.files.border_title = Content(title)
        hidden = len(rows) - len(labels)
        self.files.border_subtitle = f"{hidden:,} more" if hidden else None
        self.files.set_options(map(self.content, labels))
        self.workers.cancel_group(self, "diff")
        self.diff.border_title = None
        self.say(Text(if_none if not rows else "", "muted"))
        if rows:
            self.files.highlighted = 0

    def say(self, text: Text) -> None:
        self._text.update(self.content(text))
        self.diff.scroll_home(animate=False)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_list is self.files and event.option_index < len(self._rows):
            self._show_diff(self._rows[event.option_index])

    @work(group="diff", exclusive=True, description="diff")
    async def _show_diff(self, row: Row) -> None:
        text = Text(row.remark.capitalize(), "muted")
        if row.change:
            try:
                lines = await asyncio.to_thread(diff_lines, self.workspace, row.change, _MOST_LINES)
                text = Text("\n").join(map(_drawn, lines))
            except Problem as problem:
                text = Text(clean(str(problem)), "bad")
        self.diff.border_title = Content(shown(row.path))
        self.say(text)

    def action_file(self, step: int) -> None:
        self.files.action_cursor_down() if step > 0 else self.files.action_cursor_up()

    def action_page(self, step: int) -> None:
        self.diff.scroll_relative(y=step * max(1, self.diff.size.height - 1), animate=False)


def _drawn(line: str) -> Text:
    style = _LINE_STYLES.get(line[:1], "")
    return Text(line[:_LONGEST_LINE].expandtabs(4) + ("…" if len(line) > _LONGEST_LINE else ""), style)
