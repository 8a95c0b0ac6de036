"""Tells of a problem in work that is done again and again: once, until it changes or has been away."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from agytui.errors import Problem


class Complaint:
    def __init__(self, tell: Callable[[str], object]) -> None:
        self.standing = ""
        self._tell = tell

    @contextmanager
    def catching(self) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            if str(problem) != self.standing:
                self._tell(str(problem))
            self.standing = str(problem)
        else:
            self.standing = ""
