"""`<gemini_dir>/standin.json`: one account's state, and what it is to do next."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, field

from agytui.paths import replace_file
from agytui.system import locks

FILE = "standin.json"
PRO_BUCKETS = ("gemini-weekly", "gemini-5h", "3p-weekly", "3p-5h", "gemini-argon-wtu-weekly")

Fault = Literal[
    "quota",
    "capacity",
    "network",
    "signed_out",
    "eligibility",
    "verification",
    "suspension",
    "crash",
    "hang",
    "stale_error",
    "empty",
]
Positive = Annotated[int, Meta(gt=0)]


class Bucket(Struct, forbid_unknown_fields=True, omit_defaults=True):
    remaining: Annotated[float, Meta(ge=0, le=1)] = 1.0
    reset: float | None = None
    """Seconds since the epoch; None until the window's first use."""
    tokens: Positive | None = None
    """What a full bucket holds; None for the usual size of its window."""


class Line(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """One answer of the model, with one tool at most. Paths are relative to the workspace."""

    text: str = ""
    thought: str = ""
    read: str = ""
    write: str = ""
    edit: str = ""
    old: str = ""
    new: str = ""
    """The content for `write`, or what takes the place of `old` for `edit`."""
    run: str = ""
    question: str = ""
    options: list[str] = field(default_factory=lambda: ["Yes", "No"])
    failure: Fault | None = None

    def __post_init__(self) -> None:
        if sum(map(bool, (self.read, self.write, self.edit, self.run, self.question))) > 1:
            raise ValueError("a line takes one tool at most")


class Control(Struct, forbid_unknown_fields=True):
    plan: str = "Google AI Pro"
    buckets: dict[str, Bucket] = field(default_factory=lambda: {name: Bucket() for name in PRO_BUCKETS})
    models: Annotated[list[str], Meta(min_length=1)] | None = None
    """The base ids that the account has, its default first; None for all."""
    compact_at: Positive = 256_000
    pace: Annotated[float, Meta(ge=0)] = 0.0
    script: list[Line] = []
    failure: Fault | None = None


def read_control(gemini_dir: Path) -> Control:
    try:
        return msgspec.json.decode((gemini_dir / FILE).read_bytes(), type=Control)
    except FileNotFoundError:
        return Control()


@contextmanager
def changing(gemini_dir: Path) -> Iterator[Control]:
    """Read, change and write the file, one process at a time."""
    gemini_dir.mkdir(parents=True, exist_ok=True)
    with locks.exclusive(gemini_dir / "standin.lock"):
        control = read_control(gemini_dir)
        yield control
        replace_file(gemini_dir / FILE, msgspec.json.format(msgspec.json.encode(control)))


def configure(gemini_dir: Path, **changes: object) -> None:
    """Replace whole fields of `Control`, with structs or plain data. Raises `msgspec.ValidationError`."""
    checked = msgspec.convert(msgspec.to_builtins(changes), Control)
    with changing(gemini_dir) as control:
        for name in changes:
            setattr(control, name, getattr(checked, name))
