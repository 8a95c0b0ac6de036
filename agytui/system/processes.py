"""Finding, starting and signalling programs."""

import os
import signal
import sys
from collections.abc import Mapping
from typing import Any, NoReturn

APART: dict[str, Any]
"""Options for a child that the terminal's Ctrl+C does not reach."""

if sys.platform == "win32":
    import subprocess

    APART = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    STOP_SIGNALS = (signal.SIGTERM,)
    _SUFFIX = ".exe"

    def become(command: list[str], env: Mapping[str, str]) -> NoReturn:
        """An exec would give the console back to the shell."""
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(subprocess.call(command, env=env))

    def session_of(pid: int) -> int | None:
        return None

    def give_way() -> None:
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)

else:
    APART = {"start_new_session": True}
    STOP_SIGNALS = (signal.SIGTERM, signal.SIGHUP)
    _SUFFIX = ""

    def become(command: list[str], env: Mapping[str, str]) -> NoReturn:
        """Hand this process and its terminal over to another program."""
        os.execve(command[0], command, env)

    def session_of(pid: int) -> int | None:
        try:
            return os.getsid(pid)
        except OSError:
            return None

    def give_way() -> None:
        """Lower this process's priority."""
        os.nice(15)


def find(name: str, *folders: str) -> str | None:
    """A program in one of `folders`, or with none given on the PATH.

    Never in the current folder, where Windows looks first: that can be a stranger's repository.
    """
    file = name.removesuffix(_SUFFIX) + _SUFFIX
    paths = (os.path.join(folder, file) for folder in folders or os.get_exec_path() if os.path.isabs(folder))
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)
