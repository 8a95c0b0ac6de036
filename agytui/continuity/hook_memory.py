"""What the hook remembers of a conversation between its runs. It is numbers and settings, never text."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct, field

from agytui import records
from agytui.config.schema import Breakers
from agytui.continuity.trail import Trail
from agytui.formats import DAY
from agytui.paths import config_path, private_dir
from agytui.system import locks

_KEPT_SECONDS = 90 * DAY


class Memory(Struct):
    trail: Trail = field(default_factory=Trail)
    saved_at: int = -2
    """The last step when the workspace was last saved; -1 is before the first step."""
    grounded_at: float = 0
    """The summary after which the note was last given."""
    limits: Breakers = Breakers()
    configured_at: int = -1

    def configure(self, *, starts_turn: bool) -> None:
        """Loading the configuration would take a good part of a run, so it is done only when it can have changed."""
        path = config_path()
        written = path.stat().st_mtime_ns if os.path.exists(path) else 0
        if starts_turn or written != self.configured_at:
            from agytui.config.loading import current_config

            self.limits, self.configured_at = current_config().breakers, written


@contextmanager
def locked(conversation: str) -> Iterator[Path]:
    """The conversation's memory file, for one hook at a time."""
    folder = private_dir("hook")
    with locks.exclusive(folder / f"{conversation}.lock"):
        yield folder / f"{conversation}.json"


def recall(path: Path) -> Memory:
    return records.load(path, Memory) or Memory()


def forget_old(folder: Path) -> None:
    for path in folder.iterdir():
        with suppress(OSError):  # another hook got there first
            in_use = path.suffix == ".lock" and path.with_suffix(".json").exists()
            if not in_use and time.time() - path.stat().st_mtime > _KEPT_SECONDS:
                path.unlink()
