"""What the two ways of driving agy have in common."""

from typing import Protocol

from msgspec import Struct

from agytui.agy.fields import Json
from agytui.agy.outcomes import Outcome
from agytui.agy.process import Process
from agytui.agy.stream import Stream
from agytui.conversations.model import Tool


class Choice(Struct, frozen=True):
    value: str
    name: str
    about: str = ""


class Option(Struct, frozen=True):
    """A setting that agy offers: `model`, `thought_level` or `mode`."""

    id: str
    current: str
    choices: tuple[Choice, ...] = ()

    @property
    def current_name(self) -> str:
        return next((choice.name for choice in self.choices if choice.value == self.current), self.current)


class Field(Struct, frozen=True):
    """One part of a question. With no choices, the answer is typed."""

    key: str
    title: str
    kind: str
    choices: tuple[Choice, ...] = ()


class Listener(Protocol):
    """The side of a session that faces the person."""

    def streamed(self) -> None: ...

    def settings_changed(self) -> None: ...

    async def permit(self, tool: Tool) -> bool: ...

    async def answer(self, question: str, fields: tuple[Field, ...]) -> Json | None: ...


class Nobody:
    """A listener that allows nothing and answers nothing."""

    def streamed(self) -> None:
        pass

    def settings_changed(self) -> None:
        pass

    async def permit(self, tool: Tool) -> bool:
        return False

    async def answer(self, question: str, fields: tuple[Field, ...]) -> Json | None:
        return None


class Session(Protocol):
    conversation: str
    """Its id; empty until agy has named it."""
    options: dict[str, Option]
    commands: tuple[Choice, ...]
    plan: str
    stream: Stream
    process: Process | None

    async def open(self, conversation: str) -> None:
        """Resume it, or start a new one if the id is empty. Raises `Refused`."""

    async def choose(self, option: str, value: str) -> None: ...

    async def prompt(self, blocks: list[Json]) -> Outcome: ...

    async def cancel(self) -> None: ...

    async def close(self) -> None: ...
