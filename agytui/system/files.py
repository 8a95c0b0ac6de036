"""Links, file addresses, and removing or replacing a file."""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

AnyPath = Path | bytes

REPORTS_EVERY_WRITE = sys.platform == "linux" and "microsoft" not in os.uname().release.lower()
"""Elsewhere, file events leave out writes to a file that stays open. On WSL, watchfiles polls by whole seconds."""
MORE_WATCHES = "sudo sysctl fs.inotify.max_user_watches=524288 fs.inotify.max_user_instances=512"

if sys.platform == "win32":
    import _winapi
    import stat
    import time

    def link(path: Path, target: Path) -> None:
        """A symbolic link needs a privilege here."""
        if target.is_dir():
            _winapi.CreateJunction(str(target), str(path))
        else:
            path.hardlink_to(target)

    def is_junction(found: os.stat_result) -> bool:
        return found.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT

    def remove(path: AnyPath) -> None:
        """A read-only file, as git's packs are, cannot be deleted here."""
        with suppress(FileNotFoundError):
            if stat.S_ISREG(os.lstat(path).st_mode):
                os.chmod(path, stat.S_IWRITE)
            os.unlink(path)

    def replace(source: AnyPath, target: AnyPath) -> None:
        """It fails here for as long as anyone reads the target."""
        for _ in range(200):
            with suppress(PermissionError):
                return os.replace(source, target)
            time.sleep(0.005)
        return os.replace(source, target)

    def _native(path: str) -> str:
        return os.path.normpath(path if re.match(r"/|[A-Za-z]:", path) else f"//{path}")

else:

    def link(path: Path, target: Path) -> None:
        path.symlink_to(target)

    def is_junction(found: os.stat_result) -> bool:
        """Windows' link to a folder, which `lstat` takes for the folder itself."""
        return False

    def remove(path: AnyPath) -> None:
        """If it is there."""
        with suppress(FileNotFoundError):
            os.unlink(path)

    def replace(source: AnyPath, target: AnyPath) -> None:
        os.replace(source, target)

    def _native(path: str) -> str:
        return path


def remove_tree(folder: Path) -> None:
    """As much as can be removed. Only for a folder of our own, which has no links in it."""
    for parent, _, names in os.walk(folder, topdown=False):
        with suppress(OSError):
            for name in names:
                remove(Path(parent, name))
            os.rmdir(parent)


def path_from_uri(uri: str) -> str:
    """Anything but a `file:` address is given back as it is."""
    path = re.sub(r"^file://(/(?=[A-Za-z](?::|%3[Aa])))?", "", uri)
    return uri if path == uri else _native(unquote(path))


def sqlite_uri(path: str) -> str:
    """SQLite takes no host, so a network share's goes into the path."""
    return re.sub("^file://(?!/)", "file:////", Path(path).absolute().as_uri())


def watch_limits() -> tuple[int, int] | None:
    """Linux's, on watches and on watchers. `MORE_WATCHES` raises them."""
    with suppress(OSError):
        folder = Path("/proc/sys/fs/inotify")
        return int((folder / "max_user_watches").read_text()), int((folder / "max_user_instances").read_text())
    return None
