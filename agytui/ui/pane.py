"""The bases of the widgets that draw their own lines."""

import time

from rich.style import Style
from rich.text import Text
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from agytui.ui.lines import to_strip, wrapped
from agytui.ui.scene import Scene


class Drawn(Widget):
    _titles = "", ""

    def redraw(self) -> None:
        """Work out what it shows, and repaint if that differs."""
        raise NotImplementedError

    def set_titles(self, top: str, bottom: str) -> None:
        """As plain text, and only on a change, since Textual would read markup and repaint each time."""
        if (top, bottom) != self._titles:
            self._titles = top, bottom
            self.border_title, self.border_subtitle = (Content(title) if title else None for title in self._titles)


class Pane(Drawn):
    """Draws the scene as a few lines, and repaints only when those differ."""

    ALLOW_SELECT = False

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scene = scene
        self._drawn: list[Text] = []
        self._style = Style()

    def lines(self, width: int, now: float) -> list[Text]:
        raise NotImplementedError

    def titles(self, now: float) -> tuple[str, str]:
        """For the top and the bottom border."""
        return "", ""

    @property
    def roomy(self) -> bool:
        return self.screen.has_class("-tall")

    def paragraph(self, text: Text | str, width: int, style: str = "muted") -> list[Text]:
        return wrapped(self.app.console, text, width, style)

    def redraw(self) -> None:
        now = time.time()
        self.set_titles(*self.titles(now))
        if self.size.width and (lines := self.lines(self.size.width, now)) != self._drawn:
            resized, self._drawn = len(lines) != len(self._drawn), lines
            self.refresh(layout=resized)

    def on_resize(self) -> None:
        self.redraw()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._drawn = self.lines(width, time.time())
        return len(self._drawn)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._style = self.rich_style  # working it out costs as much as a line
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = self._drawn[y].copy() if y < len(self._drawn) else Text()
        line.truncate(self.size.width, overflow="ellipsis", pad=True)
        return to_strip(self.app.console, line).apply_style(self._style)
