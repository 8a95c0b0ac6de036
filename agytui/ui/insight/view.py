"""What the Insight screen's views have in common."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from textual.containers import Vertical

from agytui.ledger.periods import ALL_TIME, Period
from agytui.supervisor.history.spending import Split
from agytui.ui.insight.chart import Chart
from agytui.ui.pages.page import Page
from agytui.ui.pane import Drawn

D = TypeVar("D")


@dataclass
class Looking:
    """What the person has chosen, which is still there when they come back."""

    view: int = 0
    span: str = "7 days"
    split: Split = "kind"
    cache: bool = True


class View(Vertical, Generic[D]):
    TAB = ""
    HINTS: tuple[tuple[str, str], ...] = ()
    NOTHING = "No tokens were spent in this period. {insight_longer} goes to a longer one."
    READS_TEXT = False

    def __init__(self, page: Page, looking: Looking) -> None:
        super().__init__()
        self.page = page
        self.scene = page.scene
        self.looking = looking
        self.period = ALL_TIME
        self.loaded = False

    def fetch(self, period: Period) -> D:
        """Runs in a thread."""
        raise NotImplementedError

    def take(self, data: D, *, stay: bool) -> None:
        """With `stay`, it is newer data for the same period."""
        raise NotImplementedError

    def summary(self) -> str:
        return ""

    def why_empty(self) -> str:
        if self.page.problem or not self.loaded:
            return self.page.problem or "Reading the ledger…"
        return "Indexing your conversations…" if self.scene.indexing.total else self.scene.keys.fill(self.NOTHING)

    def redraw(self) -> None:
        for child in self.walk_children():
            if isinstance(child, Drawn | Chart):
                child.redraw()
