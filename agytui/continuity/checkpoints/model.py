"""What checkpoints are made of. A path is bytes, relative to the workspace, with `/` between its parts."""

import hashlib
import stat
from collections.abc import Container, Iterator

from msgspec import Struct

from agytui.text import clean

LINK = stat.S_IFLNK
USUAL_MODES = (stat.S_IFREG | 0o644, stat.S_IFREG | 0o755, LINK)
"""The modes that a git tree can hold."""
DRAFT_NAME = b".agytui-restoring"
"""A restore writes each file under this name first."""


class Checkpoint(Struct, frozen=True):
    id: str
    at: float
    reason: str
    conversation: str = ""
    files: int = 0
    skipped: int = 0
    number: int = 0
    """Counts up in each workspace, whatever the clock does."""
    tree: str = ""


class Notes(Struct):
    """What a snapshot knows beyond the contents of its files."""

    ignored: list[bytes] = []
    skipped: dict[bytes, str] = {}
    """With the reason."""
    folders: dict[bytes, int] = {}
    modes: dict[bytes, int] = {}
    """Those that git cannot hold."""

    def left_out(self) -> dict[bytes, str]:
        return dict.fromkeys(self.ignored, "ignored") | self.skipped


class Version(Struct, frozen=True, array_like=True):
    """A file or a symbolic link at one moment."""

    mode: int
    blob: str


class Change(Struct, frozen=True, array_like=True):
    """None stands for no file."""

    path: bytes
    before: Version | None
    after: Version | None

    @property
    def action(self) -> str:
        return "delete" if self.after is None else "create" if self.before is None else "rewrite"


class Plan(Struct, frozen=True):
    """What a restore would do, or did."""

    title: str
    changes: list[Change] = []
    made: dict[bytes, int] = {}
    removed: dict[bytes, int] = {}
    """Folders, with their modes. Only an empty one is ever removed."""
    kept: dict[bytes, str] = {}
    """Paths that stay as they are, with the reason."""

    @property
    def empty(self) -> bool:
        return not (self.changes or self.made or self.removed)

    @property
    def blobs(self) -> set[str]:
        return {version.blob for change in self.changes for version in (change.before, change.after) if version}


class Journal(Struct, frozen=True):
    """The latest restore. It is written before the first file changes."""

    plan: Plan
    at: float
    saved: str
    """The checkpoint that was taken first."""
    done: bool = False


def blob_id(content: bytes) -> str:
    digest = hashlib.sha1(b"blob %d\0" % len(content), usedforsecurity=False)
    digest.update(content)
    return digest.hexdigest()


def parents(path: bytes) -> Iterator[bytes]:
    """Nearest first."""
    while path := path.rpartition(b"/")[0]:
        yield path


def covering(path: bytes, paths: Container[bytes]) -> bytes | None:
    """The one of `paths` that is this path or a folder above it."""
    return next((each for each in (path, *parents(path)) if each in paths), None)


def shown(path: bytes) -> str:
    return clean(path.decode(errors="backslashreplace").replace("\n", "\\n").replace("\r", "\\r"))
