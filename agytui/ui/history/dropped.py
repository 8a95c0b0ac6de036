"""A conversation's compactions, and what each summary dropped."""

import time
from collections.abc import Iterable, Iterator, Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widgets import Static

from agytui import formats
from agytui.continuity.dropped import Dropped
from agytui.conversations import wording
from agytui.conversations.model import Conversation
from agytui.ui.flows.desk import Desk
from agytui.ui.lines import joined
from agytui.ui.pages import bindings
from agytui.ui.pages.page import Page
from agytui.ui.pages.table import Column, Table

_LISTED = 300
_SUMMARY_LIMIT = 20_000
_COLUMNS: list[Column[Dropped]] = [
    Column("When", 12, lambda it: (formats.clock(it.compaction.at, time.time()), "muted")),
    Column("What happened", 0, lambda it: (wording.compaction(it.compaction), "bad" if it.compaction.silent else "")),
    Column("Files", 5, lambda it: _count(it, it.files), right=True),
    Column("Names", 5, lambda it: _count(it, it.names), right=True),
]


class DroppedScreen(Page):
    AUTO_FOCUS = "Table"
    BINDINGS = [*bindings.DROPPED]

    def __init__(self, desk: Desk, conversation: Conversation, dropped: Sequence[Dropped]) -> None:
        super().__init__(desk)
        self._conversation = conversation
        self._table = Table(_COLUMNS, lambda it: it.compaction.step, str)
        self._table.rows, self._table.title = dropped, "Compactions, and how much each dropped"
        self._text = Static()
        self._scroll = VerticalScroll(self._text, classes="details")

    def body(self) -> ComposeResult:
        yield self._table
        yield self._scroll

    def heading(self) -> Text:
        return joined((Text("Dropped", "bold"), Text(self._conversation.title, "muted")))

    def hints(self) -> Iterable[tuple[str, str]]:
        return (
            ("dropped_open", "open there"),
            ("row_down", "next"),
            ("dropped_down", "scroll"),
            ("dropped_copy", "copy"),
        )

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.on_table_moved())

    def on_table_moved(self) -> None:
        if current := self._table.current:
            self._text.update(Content.from_rich_text(Text("\n").join(_sections(current)), self.app.console))
            self._scroll.scroll_home(animate=False)

    def on_table_chosen(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        if current := self._table.current:
            self.flow("history.open_at", self._conversation.path, current.compaction.step)

    def action_read(self, step: int) -> None:
        self._scroll.scroll_relative(y=step * max(1, self._scroll.size.height - 2), animate=False)

    def action_copy(self) -> None:
        lost = [*current.files, *current.names] if (current := self._table.current) else []
        if lost:
            self.app.copy_to_clipboard("\n".join(lost))
        self.desk.tell(f"Copied {formats.plural(len(lost), 'line')}." if lost else "Nothing to copy.")


def _count(dropped: Dropped, lost: Sequence[str]) -> tuple[str, str]:
    return (f"{len(lost):,}", "warn" if lost else "muted") if dropped.summary else ("?", "muted")


def _sections(dropped: Dropped) -> Iterator[Text]:
    if not dropped.summary:
        yield Text("agy cut the history short with no summary, and did not record which part went.", "muted")
        return
    for title, names, style in (
        ("Files dropped", dropped.files, "warn"),
        ("Names dropped", dropped.names, "warn"),
        ("Still named", [*dropped.kept_files, *dropped.kept_names], "good"),
    ):
        more = Text(f"and {len(names) - _LISTED:,} more", "muted") if len(names) > _LISTED else ""
        yield Text.assemble((title, "bold"), (f" · {len(names):,}", "muted"))
        yield joined((*(Text(name, style) for name in names[:_LISTED]), more), gap="  ") or Text("none", "muted")
        yield Text()
    yield Text("The summary", "bold")
    yield Text(dropped.summary[:_SUMMARY_LIMIT] + ("…" if len(dropped.summary) > _SUMMARY_LIMIT else ""))
