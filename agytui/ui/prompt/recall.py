"""Stepping through earlier prompts."""

from agytui.supervisor.driving import prompts


class Recall:
    """As in a shell, each keeps its edits until a prompt is sent."""

    def __init__(self) -> None:
        self._texts = [*prompts.history(), ""]
        self._position = len(self._texts) - 1

    def move(self, step: int, present: str) -> str:
        self._texts[self._position] = present
        self._position = max(0, min(self._position + step, len(self._texts) - 1))
        return self._texts[self._position]
