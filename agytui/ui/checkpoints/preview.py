"""What a restore would do, before it does it."""

from collections.abc import Sequence
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from agytui.continuity.checkpoints import wording
from agytui.continuity.checkpoints.model import Plan
from agytui.ui.checkpoints.comparison import Comparison, Row
from agytui.ui.dialogs import Choice


class Preview(Comparison):
    """Its result is `y` to go ahead."""

    AUTO_FOCUS = "#files"

    def __init__(self, title: str, workspace: Path, plan: Plan, warning: str = "") -> None:
        super().__init__(title, workspace, [Choice("y", "go ahead")])
        self._plan = plan
        self._warning = warning

    def controls(self) -> ComposeResult:
        lines = [
            Text(self._warning, "warn"),
            Text("What is there now is saved first, so this can be undone.", "muted"),
        ]
        yield Static(self.content(Text("\n").join(filter(None, lines))))
        yield self.files
        yield self.diff

    def hints(self) -> Sequence[tuple[str, str]]:
        return [*self._choices, ("↑↓", "file"), ("space", "page"), ("esc", "cancel")]

    def on_mount(self) -> None:
        plan = self._plan
        deletions_first = sorted(plan.changes, key=lambda change: change.after is not None)
        rows = [
            *(Row(wording.VERBS[change.action], change.path, change) for change in deletions_first),
            *(Row(wording.VERBS[action], path, remark="empty folder") for action, path in wording.bare_folders(plan)),
            *(Row("leave", path, remark=why) for path, why in plan.kept.items()),
        ]
        self.list_files(wording.intent(plan), rows)
