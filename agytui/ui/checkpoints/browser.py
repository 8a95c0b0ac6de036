"""The list of checkpoints, with what changed after each."""

import asyncio
import time
from collections.abc import Sequence
from pathlib import Path

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import OptionList, Static

from agytui import formats
from agytui.continuity.checkpoints import comparing, wording
from agytui.continuity.checkpoints.model import Checkpoint, Journal
from agytui.continuity.checkpoints.store import Store
from agytui.errors import Problem
from agytui.text import clean
from agytui.ui.bursts import Options
from agytui.ui.checkpoints.comparison import Comparison, Row
from agytui.ui.dialogs import Choice

_SETTLE_SECONDS = 0.04


class Browser(Comparison):
    """Its result is `enter`, `s`, `u` or `f`; `selected` is then the id under the cursor."""

    AUTO_FOCUS = "#checkpoints"
    BINDINGS = [Binding("d", "toggle_span")]

    def __init__(self, workspace: Path, checkpoints: list[Checkpoint], last: Journal | None, selected: str) -> None:
        choices = [Choice("s", "save")]
        if last:
            choices.append(Choice("u", "redo" if last.done and last.plan.title.startswith("undo") else "undo"))
        if last and not last.done:
            choices.append(Choice("f", "finish"))
        super().__init__(f"Checkpoints · {clean(formats.short_path(workspace))}", workspace, choices)
        self._checkpoints = checkpoints
        self._last = last
        self._position = next((n for n, each in enumerate(checkpoints) if each.id == selected), 0)
        self._up_to_now = True
        self._present = ""

    @property
    def selected(self) -> str:
        return self._checkpoints[self._position].id

    def controls(self) -> ComposeResult:
        if self._last and not self._last.done:
            yield Static(self.content(Text("A restore was interrupted. f finishes it, and u undoes it.", "warn")))
        now = time.time()
        labels = (Text.assemble((formats.clock(c.at, now), "muted"), " ", c.reason) for c in self._checkpoints)
        options = Options(*map(self.content, labels), id="checkpoints")
        options.border_title = formats.plural(len(self._checkpoints), "checkpoint")
        options.highlighted = self._position
        yield Horizontal(options, self.files, id="lists")
        yield self.diff

    def hints(self) -> Sequence[tuple[str, str]]:
        moving = ("←→", "file"), ("d", "range"), ("space", "page")
        return [("enter", "restore"), *self._choices, *moving, ("esc", "close")]

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_list is not self.files:
            self._position = event.option_index
            event.option_list.border_subtitle = self.selected
            self._compare()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_list is self.files:
            self.diff.focus()
        else:
            self._position = event.option_index
            self.dismiss("enter")

    def action_toggle_span(self) -> None:
        self._up_to_now = not self._up_to_now
        self._compare()

    @work(group="compare", exclusive=True)
    async def _compare(self) -> None:
        await asyncio.sleep(_SETTLE_SECONDS)  # a held arrow key starts no work
        following = None if self._up_to_now or not self._position else self._checkpoints[self._position - 1]
        span = "up to the next" if following else "since then"
        try:
            rows = await asyncio.to_thread(self._rows_after, self._checkpoints[self._position], following)
        except Problem as problem:
            self.list_files("Not compared", [], clean(str(problem)))
        else:
            count = sum(row.change is not None for row in rows)
            self.list_files(f"{formats.plural(count, 'change')} {span}", rows, f"Nothing changed {span}.")

    def _rows_after(self, checkpoint: Checkpoint, following: Checkpoint | None) -> list[Row]:
        if not (following or self._present):
            self._present = comparing.present(self.workspace)
        changes = comparing.changes_between(
            self.workspace, checkpoint.tree, following.tree if following else self._present
        )
        skipped = Store(self.workspace).notes(checkpoint.tree).skipped
        return [
            *(Row(wording.EVENTS[change.action], change.path, change) for change in changes),
            *(Row("skipped", path, remark=why) for path, why in skipped.items()),
        ]
