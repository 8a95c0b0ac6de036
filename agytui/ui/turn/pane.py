"""The live turn's widget: scrolling, the cursor, folding and selection."""

import time
from itertools import takewhile, zip_longest

from rich.console import Console
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.selection import Selection
from textual.strip import Strip

from agytui.conversations.model import Checkpoint
from agytui.ui import bindings
from agytui.ui.lines import to_strip, wrapped
from agytui.ui.pane import Drawn
from agytui.ui.scene import Scene
from agytui.ui.turn.captions import placeholder, titles
from agytui.ui.turn.painting import LINES_PER_BLOCK, Row, paint
from agytui.ui.turn.sheet import Sheet
from agytui.ui.turn.viewport import Place, Viewport

_WHEEL = 3


class TurnPane(Drawn, can_focus=True):
    BINDINGS = [*bindings.TURN]

    class HoldChanged(Message):
        def __init__(self, held: bool) -> None:
            super().__init__()
            self.held = held

    def __init__(self, scene: Scene, console: Console) -> None:
        super().__init__()
        self.scene = scene
        self.sheet = Sheet(console)
        self._view = Viewport(lambda: len(self.sheet.steps), lambda position: len(self.sheet.block(position)))
        self._cursor: int | None = None
        self._rows: list[Row] = []
        self._width = 0
        self._painting = False
        self._path = ""
        self._held = False

    def redraw(self) -> None:
        now, viewed, (width, height) = time.time(), self.scene.viewed, self.size
        state = self.scene.activity(now)
        self.sheet.width = max(10, width - 3)
        self.sheet.show(viewed, self.scene.steps, now, busy=bool(state and state.busy))
        path = viewed.conversation.path if viewed else ""
        if path != self._path or max(self._cursor or 0, (self._view.top or (0,))[0]) >= len(self.sheet.steps):
            self._path, self._cursor, self._view.top = path, None, None
            self.sheet.unfolded.clear()
        if (held := self._view.top is not None) != self._held:
            self._held = held
            self.post_message(self.HoldChanged(held))
        self.set_titles(*titles(self.scene, held))
        before, self._rows = self._rows, self._layout_rows(self._view.places(height), height)
        if width != self._width:
            self._width = width
            self.refresh()
        elif changed := [y for y, (old, new) in enumerate(zip_longest(before, self._rows)) if old != new]:
            self.refresh(Region(0, changed[0], width, changed[-1] + 1 - changed[0]).grow((0, 1, 0, 1)))

    def _layout_rows(self, places: list[Place], height: int) -> list[Row]:
        if not places:
            lines = (
                line for text in placeholder(self.scene) for line in wrapped(self.app.console, text, self.sheet.width)
            )
            return [(None, to_strip(self.app.console, line), "  ") for line in lines]
        count, shown = len(self.sheet.steps), len(places)
        start, end = places[0][0] * shown // count, -(-(places[-1][0] + 1) * shown // count)
        thumb = range(0) if shown < height and self._view.top is None else range(start, end)
        return [
            (
                (block, line),
                self.sheet.block(block)[line],
                ("▌" if block == self._cursor else " ") + ("▐" if row in thumb else " "),
            )
            for row, (block, line) in enumerate(places)
        ]

    def render_lines(self, crop: Region) -> list[Strip]:
        self._painting = True
        try:
            return super().render_lines(crop)
        finally:
            self._painting = False

    def render_line(self, y: int) -> Strip:
        """Outside a repaint, Textual is asking what lies under the mouse. Only that needs the costly offsets."""
        row = self._rows[y] if y < len(self._rows) else (None, Strip([]), "  ")
        painted = paint(row, self._width, self.app.console, self.text_selection, offsets=not self._painting)
        return painted.apply_style(self.visual_style.rich_style)

    def get_selection(self, selection: Selection) -> tuple[str, str] | None:
        shown = self._view.places(self.size.height)
        if not shown:
            return None
        first = divmod(selection.start.y, LINES_PER_BLOCK) if selection.start else shown[0]
        last = divmod(selection.end.y, LINES_PER_BLOCK) if selection.end else shown[-1]
        lines = []
        for block, line in takewhile(lambda place: place <= last, self._view.forward(first)):
            start, end = selection.get_span(block * LINES_PER_BLOCK + line) or (0, 0)
            lines.append(self.sheet.block(block)[line].text[start : None if end < 0 else end].rstrip())
        return "\n".join(lines), "\n"

    def on_resize(self) -> None:
        self.redraw()

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-_WHEEL)

    def on_mouse_scroll_down(self) -> None:
        self._scroll(_WHEEL)

    def on_click(self, event: events.Click) -> None:
        """Replaces the default, in which a double click selects everything."""
        event.prevent_default()
        at = event.get_content_offset(self)
        if at is None or self.text_selection or at.y >= len(self._rows) or not (place := self._rows[at.y][0]):
            return
        if at.x == self.size.width - 1:
            self._view.go_to((at.y * len(self.sheet.steps) // self.size.height, 0), self.size.height)
            self.redraw()
        else:
            self._cursor = place[0]
            self.action_fold()

    def action_move(self, step: int) -> None:
        shown = self._view.places(self.size.height)
        if not shown:
            return
        if self._cursor is None or not shown[0][0] <= self._cursor <= shown[-1][0]:
            self._cursor = shown[-1 if step < 0 or self._view.top is None else 0][0]
            self._view.hold(self.size.height)
        elif (self._cursor, 0 if step < 0 else len(self.sheet.block(self._cursor)) - 1) not in shown:
            self._view.scroll(step, self.size.height)  # through a tall card
        else:
            beyond = range(self._cursor + step, len(self.sheet.steps) if step > 0 else -1, step)
            target = next((position for position in beyond if self.sheet.block(position)), None)
            if target is not None:
                self.select(target)
            elif step > 0:
                self.action_follow()
        self.redraw()

    def action_page(self, step: int) -> None:
        self._scroll(step * max(1, self.size.height - 2))

    def action_first(self) -> None:
        self._view.go_to((0, 0), self.size.height)
        self.redraw()

    def action_follow(self) -> None:
        self._view.top = self._cursor = None
        self.redraw()

    def action_fold(self) -> None:
        if (position := self._current()) is not None:
            self._view.hold(self.size.height)
            self.sheet.toggle(position)
            self.select(position)
            if self._view.top and self.sheet.steps[position].index not in self.sheet.unfolded:
                self._scroll(0)  # at the end, this follows again

    def action_copy(self) -> None:
        from agytui.ui.turn.cards import source_text

        position = self._current()
        text = self.screen.get_selected_text() or ("" if position is None else source_text(self.sheet.steps[position]))
        if text:
            self.app.copy_to_clipboard(text)
            self.screen.clear_selection()
        self.notify(f"Copied {len(text):,} characters." if text else "Nothing to copy.", timeout=2)

    def action_compaction(self, step: int) -> None:
        steps = self.sheet.steps
        here = len(steps) if self._cursor is None else self._cursor
        found = [n for n, it in enumerate(steps) if isinstance(it, Checkpoint) and not it.title_only]
        if not found:
            self.notify("This conversation has not been compacted.", timeout=2)
            return
        target = next((n for n in found[::step] if (n - here) * step > 0), found[::step][0])
        if steps[target].index not in self.sheet.unfolded:
            self.sheet.toggle(target)
        self.select(target)

    def _current(self) -> int | None:
        """The card under the cursor, or else the last in view."""
        shown = [block for block, _ in self._view.places(self.size.height)]
        return self._cursor if self._cursor in shown else next(reversed(shown), None)

    def select(self, position: int) -> None:
        self._cursor = position
        self._view.reveal(position, self.size.height)
        self.redraw()

    def _scroll(self, lines: int) -> None:
        self._view.scroll(lines, self.size.height)
        self.redraw()
