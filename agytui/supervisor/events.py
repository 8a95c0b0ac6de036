"""What the supervisor tells the screen."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from agytui.accounts.standing import Facts
from agytui.conversations.gauge import Gauge
from agytui.conversations.model import Conversation, Usage

Level = Literal["info", "warn", "bad"]


class Happening(Struct, frozen=True):
    """A line in the Events pane."""

    at: float
    level: Level
    text: str
    step: int | None = None


class Viewed(Struct, frozen=True):
    """The followed conversation as it now stands, with what is worked out from it."""

    conversation: Conversation
    gauge: Gauge | None
    usage: Usage
    happenings: tuple[Happening, ...]
    remarks: dict[int, str]
    """Short notes on steps, by index."""


class ViewFailed(Struct, frozen=True):
    path: str
    cause: str


class Surveyed(Struct, frozen=True):
    """What is stored about the accounts and their files."""

    accounts: tuple[Facts, ...] = ()
    connected: bool = False
    live: tuple[str, ...] = ()
    """The paths of conversations that are open in an agy or were just written."""
    subagents: Usage = Usage()
    """What the followed conversation's subagents have spent."""
    problems: tuple[str, ...] = ()


class Found(Struct, frozen=True):
    """What there was at the start."""

    roots: tuple[str, ...]
    conversations: int
    first_start: bool


class Indexing(Struct, frozen=True):
    done: int
    total: int


Event = Viewed | ViewFailed | Surveyed | Found | Indexing
Emit = Callable[[Event], object]
