"""The steps of a conversation as blocks of lines, drawn on demand and kept in a bounded cache."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.console import Console
from textual.cache import LRUCache
from textual.strip import Strip

from agytui.conversations.model import Prompt, Step, Tool
from agytui.supervisor.events import Viewed

if TYPE_CHECKING:
    from agytui.ui.turn.cards import Cards, Look

CACHED_BLOCKS = 200


class Sheet:
    def __init__(self, console: Console) -> None:
        self.steps: Sequence[Step] = ()
        self.width = 0
        self.unfolded: set[int] = set()
        self._console = console
        self._dark = True
        self._cards: Cards | None = None
        self._viewed: Viewed | None = None
        self._running_from = 0
        self._now = 0.0
        self._cache: LRUCache[int, tuple[Step, Look, list[Strip]]] = LRUCache(CACHED_BLOCKS)
        self._shown: dict[int, list[Strip]] = {}
        """The blocks that have been checked since `show`."""

    def show(self, viewed: Viewed | None, steps: Sequence[Step], now: float, *, busy: bool) -> None:
        self._viewed, self.steps, self._now = viewed, steps, now
        self._running_from = _turn_start(steps) if busy else len(steps)
        self._shown.clear()

    def restyle(self, dark: bool) -> None:
        self._dark, self._cards = dark, None
        self._cache.clear()
        self._shown.clear()

    def toggle(self, position: int) -> None:
        self.unfolded ^= {self.steps[position].index}
        self._shown.clear()

    def block(self, position: int) -> list[Strip]:
        if position not in self._shown:
            self._shown[position] = self._checked(position)
        return self._shown[position]

    def _checked(self, position: int) -> list[Strip]:
        from agytui.ui.turn.cards import Cards, Look  # Markdown is slow to load, and the first frame has no need of it

        assert self._viewed
        step = self.steps[position]
        in_background = isinstance(step, Tool) and self._viewed.conversation.writer
        running = step.in_flight and (position >= self._running_from or in_background)
        look = Look(
            self.width,
            step.index in self.unfolded,
            self._viewed.remarks.get(step.index, ""),
            self._viewed.conversation.workspace,
            max(0, int(self._now - step.at)) if running else None,
        )
        cached = self._cache.get(position)
        if cached is None or cached[:2] != (step, look):
            self._cards = self._cards or Cards(self._console, self._dark)
            self._cache.discard(position)
            cached = self._cache[position] = step, look, self._cards.draw(step, look)
        return cached[2]


def _turn_start(steps: Sequence[Step]) -> int:
    """The newest prompt that agy has taken up."""
    positions = reversed(range(len(steps)))
    return next((n for n in positions if isinstance(steps[n], Prompt) and not steps[n].in_flight), 0)
