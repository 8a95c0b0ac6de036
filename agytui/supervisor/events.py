"""What the supervisor tells the screen."""

import time
from collections.abc import Callable
from typing import Literal

from msgspec import Struct, field

from agytui.accounts.pool import Pool
from agytui.accounts.standing import Facts
from agytui.continuity.parking import Parked
from agytui.conversations.gauge import Gauge
from agytui.conversations.model import Conversation, Step, Usage

Level = Literal["info", "warn", "bad"]


class Happening(Struct, frozen=True):
    """A line in the Events pane."""

    at: float
    level: Level
    text: str
    step: int | None = None
    hint: str = ""
    """Our own words, in which an action's id in braces stands for its key."""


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
    pool: Pool = field(default_factory=Pool)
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


Phase = Literal["idle", "starting", "working", "waiting", "paused"]


class Driving(Struct, frozen=True):
    """Where a prompt would go, and what our own agy is doing."""

    workspace: str = ""
    path: str = ""
    """The open conversation's file. Empty if a prompt would start a new one."""
    phase: Phase = "idle"
    since: float = 0
    """When the turn began, or when one that automation has paused goes on."""
    model: str = ""
    effort: str = ""
    mode: str = "default"
    commands: tuple[str, ...] = ()
    waiting: tuple[Parked, ...] = ()
    """The tasks that a quota wall has parked."""


class QuotaBack(Struct, frozen=True):
    """It comes once for a task, to one dashboard."""

    task: Parked


class Streamed(Struct, frozen=True):
    """The driven turn as agy has sent it so far. It follows the stored step with the index `after`."""

    path: str
    after: int
    steps: tuple[Step, ...]


class Noticed(Struct, frozen=True):
    """Something that agytui did or met by itself."""

    happening: Happening


Event = Viewed | ViewFailed | Surveyed | Found | Indexing | Driving | Streamed | Noticed | QuotaBack
Emit = Callable[[Event], object]


def notice(level: Level, text: str) -> Noticed:
    return Noticed(Happening(time.time(), level, text))
