"""Runs git, out of reach of the person's variables and, in our own repository, of their configuration."""

import os
import re
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from agytui.errors import Problem
from agytui.system import processes
from agytui.text import clean, one_line

_SETTINGS = (
    "core.fsmonitor=false",
    "core.precomposeUnicode=false",
    "core.protectNTFS=false",
    "core.protectHFS=false",
    "core.fsync=committed,reference",
    "core.compression=1",
    "fastimport.unpackLimit=0",
)
_OLDEST = (2, 33)
"""An older one overlooks ignored files in an untracked folder, and a restore would then change them."""
_FULL = (b"No space left", b"Out of diskspace", b"quota exceeded")
Argument = str | bytes


class GitFailed(Problem):
    pass


def _command(arguments: tuple[Argument, ...]) -> list[Argument]:
    if not (program := processes.find("git")):
        raise Problem("Checkpoints need git, which is not on the PATH.")
    return [program, *(part for setting in _SETTINGS for part in ("-c", setting)), *arguments]


def _environment(repository: Path | None) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    inherited |= {"LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_LITERAL_PATHSPECS": "1"}
    if repository is None:
        return inherited
    return inherited | {
        **dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "GIT_DIR"), str(repository)),
        **dict.fromkeys(("GIT_CONFIG_NOSYSTEM", "GIT_ATTR_NOSYSTEM"), "1"),
    }


def _failure(said: bytes) -> GitFailed:
    if any(words in said for words in _FULL):
        return GitFailed("No space left on the disk that holds the checkpoints.")
    lines = [line for line in said.splitlines() if b"crash report" not in line]
    return GitFailed(f"git failed: {one_line(clean(b' '.join(lines))) or 'it was stopped'}")


def run(
    repository: Path | None,
    *arguments: Argument,
    stdin: bytes = b"",
    folder: bytes | None = None,
    timeout: float | None = None,
) -> bytes:
    """With no repository of ours, git finds the person's own from `folder`."""
    command, environment = _command(arguments), _environment(repository)
    done = subprocess.run(
        command, input=stdin, capture_output=True, cwd=folder or repository, env=environment, timeout=timeout
    )
    if done.returncode:
        raise _failure(done.stderr)
    return done.stdout


def check_version() -> str:
    """Gives what git says it is."""
    said = one_line(clean(run(None, "--version")))
    if tuple(map(int, re.findall(r"\d+", said)[:2])) < _OLDEST:
        raise Problem(f"Checkpoints need git {_OLDEST[0]}.{_OLDEST[1]} or later, and this is {said}.")
    return said


@contextmanager
def talk(repository: Path, *arguments: Argument) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """Gives git's input and output."""
    pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    process = subprocess.Popen(_command(arguments), cwd=repository, env=_environment(repository), **pipes)
    assert process.stdin and process.stdout and process.stderr
    hung_up = False
    with process.stderr, ThreadPoolExecutor(1) as listener:  # or a long complaint would stall git
        said = listener.submit(process.stderr.read)
        try:
            yield process.stdin, process.stdout
        except BrokenPipeError:
            hung_up = True
        finally:
            with suppress(BrokenPipeError):
                process.stdin.close()
            process.stdout.close()
            process.wait()
    if process.returncode or hung_up:
        raise _failure(said.result())
