"""A scroll position that is a line of a block, so that only the blocks in view ever need measuring."""

from collections.abc import Callable, Iterator
from itertools import islice

Place = tuple[int, int]
"""A block's position, and a line in it."""


class Viewport:
    def __init__(self, count: Callable[[], int], height_of: Callable[[int], int]) -> None:
        self.top: Place | None = None
        """None while it follows the end."""
        self._count = count
        self._height_of = height_of

    def places(self, height: int) -> list[Place]:
        """What is in view, from the top."""
        if self.top is not None:
            return list(islice(self.forward(self.top), height)) or self._last(height)
        return self._last(height)

    def scroll(self, lines: int, height: int) -> None:
        shown = self.places(height)
        if not shown:
            return
        walk = self.forward(shown[0]) if lines > 0 else self.backward(shown[0])
        *_, top = islice(walk, abs(lines) + 1)
        self.go_to(top, height)

    def go_to(self, top: Place, height: int) -> None:
        """Reaching the end starts following again."""
        self.top = top if len(list(islice(self.forward(top), height + 1))) > height else None

    def hold(self, height: int) -> None:
        self.top = next(iter(self.places(height)), None)

    def reveal(self, block: int, height: int) -> None:
        """Scroll as little as shows the whole block, or its start if it is taller than the view."""
        self.hold(height)
        shown, last = self.places(height), (block, self._height_of(block) - 1)
        if shown and (block, 0) < shown[0]:
            self.top = block, 0
        elif shown and last > shown[-1]:
            *_, top = islice(self.backward(last), height)
            self.top = min(top, (block, 0))

    def forward(self, start: Place) -> Iterator[Place]:
        for block in range(start[0], self._count()):
            height = self._height_of(block)
            first = min(start[1], max(0, height - 1)) if block == start[0] else 0  # it may have reflowed
            yield from ((block, line) for line in range(first, height))

    def backward(self, start: Place | None = None) -> Iterator[Place]:
        for block in range(start[0] if start else self._count() - 1, -1, -1):
            last = start[1] if start and block == start[0] else self._height_of(block) - 1
            yield from ((block, line) for line in range(last, -1, -1))

    def _last(self, height: int) -> list[Place]:
        return list(islice(self.backward(), height))[::-1]
