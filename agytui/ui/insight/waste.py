"""What could have been saved, dearest first."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult

from agytui import formats
from agytui.ledger.periods import Period
from agytui.ledger.waste import Kind, Wasted, ranked
from agytui.ui.insight.chart import Ink, ranking
from agytui.ui.insight.view import View
from agytui.ui.lines import wrapped
from agytui.ui.pages import bindings
from agytui.ui.pages.page import Lines
from agytui.ui.pages.table import Column, Table

_KINDS: dict[Kind, tuple[Ink, str]] = {
    "compaction": (
        Ink("Compaction stalls", "second", ""),
        "agy read the whole context again to summarise it. A handoff before the window fills avoids that.",
    ),
    "cache miss": (
        Ink("Full cache misses", "warn", ""),
        "The whole prompt was paid for again, as happens after a long pause or a change of model or account.",
    ),
    "loop": (
        Ink("Loops", "bad", ""),
        "Tokens after the first round. With the hook that {connect} connects, a breaker can stop a loop in plain agy.",
    ),
    "read again": (
        Ink("Files read again", "accent", ""),
        "The same text was read again with no edit between. The estimate is of that text alone.",
    ),
    "folder": (
        Ink("Build folders read", "third", ""),
        "agy read or searched a build or dependency folder. {waste_ignore} offers .antigravityignore lines for these.",
    ),
}


def _tokens(wasted: Sequence[Wasted]) -> str:
    return formats.roughly(formats.tokens(sum(it.tokens for it in wasted)), any(it.estimated for it in wasted))


def _what(wasted: Wasted) -> str:
    if wasted.kind == "compaction":
        return f"waited {formats.span(wasted.seconds)}" if wasted.seconds else "wait not recorded"
    if wasted.kind == "cache miss":
        return "prompt paid again"
    return f"{wasted.subject}/" if wasted.kind == "folder" else formats.short_path(wasted.subject, wasted.workspace)


_COLUMNS: list[Column[Wasted]] = [
    Column("Tokens", 6, lambda it: _tokens([it]), right=True),
    Column("Kind", 10, lambda it: (it.kind, _KINDS[it.kind][0].style)),
    Column("Times", 5, lambda it: (f"{it.count:,}", "muted"), right=True),
    Column("What", 0, _what),
    Column("Conversation", 0, lambda it: (it.title or ("(untitled)" if it.path else "(deleted)"), "muted"), needs=60),
]


class WasteView(View[list[Wasted]]):
    TAB = "Waste"
    HINTS = ("waste_open", "open"), ("waste_ignore", "ignore folders")
    NOTHING = "No waste was found in this period. {insight_longer} goes to a longer one."
    READS_TEXT = True
    BINDINGS = [*bindings.WASTE]

    def compose(self) -> ComposeResult:
        self._table = Table(_COLUMNS, lambda it: (it.kind, it.subject, it.conversation), self.why_empty)
        self._table.title = "Most expensive first"
        self._kinds = Lines(self.scene, self._rank, lambda: "What could have been saved", "details kinds")
        self._advice = Lines(self.scene, self._advise, self._title, "details")
        yield self._kinds
        yield self._table
        yield self._advice

    def fetch(self, period: Period) -> list[Wasted]:
        return ranked(period)

    def take(self, data: list[Wasted], *, stay: bool) -> None:
        self._kinds.display = self._advice.display = bool(data)
        self._table.show(data, stay=stay and self._table.cursor > 0)

    def summary(self) -> str:
        return f"{_tokens(self._table.rows)} tokens" if self._table.rows else ""

    def why_empty(self) -> str:
        archive = self.page.archive
        figures_are_in = self.loaded and not (self.page.problem or self.scene.indexing.total)
        if figures_are_in and archive and (archive.text_problem or archive.progress):
            return archive.text_problem or "Nothing so far. The conversations are still being read."
        return super().why_empty()

    def on_table_moved(self) -> None:
        self._advice.redraw()

    def on_table_chosen(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        if wasted := self._table.current:
            self.page.flow("history.open_at", wasted.path, wasted.step)

    def action_ignore(self) -> None:
        self.page.flow("insight.offer_ignoring", self._table.rows, self._table.current)

    def _rank(self, width: int, height: int) -> list[Text]:
        archive, rows = self.page.archive, []
        unfinished = bool(archive and (archive.text_problem or (archive.progress and archive.progress.total > 1)))
        for kind, (ink, _) in _KINDS.items():
            found = [it for it in self._table.rows if it.kind == kind]
            waited = sum(it.seconds for it in found)
            figure = (f"{formats.span(waited)} waited · " if waited else "") + _tokens(found)
            so_far = unfinished and kind not in ("compaction", "cache miss")
            rows.append((ink, sum(it.tokens for it in found), ("so far " if so_far else "") + figure))
        return ranking(sorted(rows, key=lambda row: -row[1]), width)

    def _title(self) -> str:
        wasted = self._table.current
        return f"{wasted.conversation[:8]} {_what(wasted)}" if wasted else ""

    def _advise(self, width: int, height: int) -> list[Text]:
        if not (wasted := self._table.current):
            return []
        return wrapped(self.app.console, self.scene.keys.fill(_KINDS[wasted.kind][1]), width, "muted")
