"""A workspace's own repository: a parentless commit for each checkpoint, whose tree has `files/` and `notes`."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from agytui import formats, paths
from agytui.continuity.checkpoints import git
from agytui.continuity.checkpoints.model import Change, Checkpoint, Journal, Notes, Version, blob_id
from agytui.errors import Problem
from agytui.system import files, locks

T = TypeVar("T")

REFS = "refs/checkpoints"
_LEFTOVERS = ("*.lock", f"{REFS}/*.lock", "fast_import_crash_*", "objects/pack/tmp_*", "objects/pack/*.keep", ".*.*")


class Store:
    def __init__(self, workspace: Path) -> None:
        self.workspace = Path(os.path.realpath(workspace))
        self.root = os.fsencode(self.workspace)
        self.path = paths.data_dir() / "checkpoints" / f"{hashlib.sha256(self.root).hexdigest()[:16]}.git"

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            where = formats.short_path(os.fsdecode(error.filename or self.path))
            raise Problem(f"{error.strerror or error}: {where}") from error

    @contextmanager
    def locked(self) -> Iterator[None]:
        """For one writer at a time. Whatever git's locks and drafts are then found were left by a killed one."""
        with self.explained():
            paths.private_dir("checkpoints")
            with locks.exclusive(self.path.with_suffix(".lock")):
                if not (self.path / "HEAD").exists():
                    self._create()
                for pattern in _LEFTOVERS:
                    for leftover in self.path.glob(pattern):
                        files.remove(leftover)
                yield

    def _create(self) -> None:
        git.check_version()
        for folder in ("objects/pack", REFS):
            (self.path / folder).mkdir(parents=True, exist_ok=True)
        self.write("config", b"[core]\n\trepositoryformatversion = 0\n\tbare = true\n")
        self.write("description", self.root)
        self.write("HEAD", b"ref: refs/heads/none\n")

    def write(self, name: str, content: bytes) -> None:
        paths.replace_file(self.path / name, content)

    def load(self, name: str, kind: type[T]) -> T | None:
        with self.explained(), suppress(FileNotFoundError, msgspec.DecodeError):
            return msgspec.msgpack.decode((self.path / name).read_bytes(), type=kind)
        return None

    def journal(self) -> Journal | None:
        return self.load("journal", Journal)

    def checkpoints(self) -> list[Checkpoint]:
        """Newest first. One whose commit is lost does not hide the rest."""
        with self.explained():
            if not (self.path / "HEAD").exists():
                return []
            listing = git.run(self.path, "log", "--no-walk", "--ignore-missing", f"--glob={REFS}", "--format=%B")
        found = [msgspec.json.decode(line, type=Checkpoint) for line in listing.split(b"\n") if line]
        return sorted(found, key=lambda checkpoint: -checkpoint.number)

    def find(self, prefix: str) -> Checkpoint:
        wanted = prefix.strip().lower()
        found = [checkpoint for checkpoint in self.checkpoints() if wanted and checkpoint.id.startswith(wanted)]
        if len(found) > 1:
            raise Problem(f"{prefix!r} fits {len(found)} checkpoints. Give more of the id.")
        if not found:
            raise Problem(f"{formats.short_path(self.workspace)} has no checkpoint {prefix!r}.")
        return found[0]

    def notes(self, tree: str) -> Notes:
        return msgspec.msgpack.decode(git.run(self.path, "cat-file", "blob", f"{tree}:notes"), type=Notes)

    @contextmanager
    def blobs(self) -> Iterator[Callable[[str], bytes]]:
        """Gives a function that reads a blob and checks it against its id."""
        with git.talk(self.path, "cat-file", "--batch") as (ask, answer):

            def read(blob: str) -> bytes:
                ask.write(f"{blob}\n".encode())
                ask.flush()
                size = answer.readline().strip().rpartition(b" ")[2]
                content = answer.read(int(size) + 1)[:-1] if size.isdigit() else None
                if content is None or blob_id(content) != blob:
                    raise Problem(f"The checkpoints in {formats.short_path(self.path)} are damaged.")
                return content

            yield read

    def versions(self, tree: str) -> dict[bytes, Version]:
        modes, found = self.notes(tree).modes, {}
        for row in git.run(self.path, "ls-tree", "-r", "-z", tree, "files/").split(b"\0")[:-1]:
            head, _, name = row.partition(b"\tfiles/")
            found[name] = Version(modes.get(name, int(head[:6], 8)), head[-40:].decode())
        return found

    def differences(self, old: str, new: str) -> list[Change]:
        """Between two trees, by path."""
        old_modes, new_modes, found = self.notes(old).modes, self.notes(new).modes, {}
        fields = git.run(self.path, "diff-tree", "-r", "-z", old, new, "--", "files/").split(b"\0")
        for head, name in zip(fields[::2], fields[1::2], strict=False):
            path, (old_mode, new_mode, old_blob, new_blob, _) = name.removeprefix(b"files/"), head[1:].decode().split()
            before, after = int(old_mode, 8), int(new_mode, 8)
            found[path] = Change(
                path,
                Version(old_modes.get(path, before), old_blob) if before else None,
                Version(new_modes.get(path, after), new_blob) if after else None,
            )
        if mode_only := {path for path, _ in old_modes.items() ^ new_modes.items()} - found.keys():
            were, are = self.versions(old), self.versions(new)
            found |= {path: Change(path, were[path], are[path]) for path in mode_only}
        return [found[path] for path in sorted(found)]
