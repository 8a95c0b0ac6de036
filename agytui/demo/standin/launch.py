"""One run of the program: its version, folders, settings, log and record."""

import json
import os
import re
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from agytui.conversations.folders import conversation_path, data_folder
from agytui.demo.standin.control import Control, read_control
from agytui.demo.standin.flags import Exit, parse

Json = dict[str, Any]

_RECORDED = re.compile(r"(AGY|GEMINI|GOOGLE)_.*|.*_(PROXY|proxy)")


def emit(message: Json) -> None:
    print(json.dumps(message, separators=(",", ":")), flush=True)


def record(event: str, **facts: object) -> None:
    if name := os.environ.get("STANDIN_RECORD"):
        _append(Path(name), json.dumps({"event": event, "pid": os.getpid(), **facts}))


def _append(path: Path, line: str) -> None:
    """In a single write, so that lines of several processes do not mix."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab", buffering=0) as file:
        file.write(f"{line}\n".encode())


class Launch:
    def __init__(self, argv: Sequence[str]) -> None:
        variables = {name: value for name, value in os.environ.items() if _RECORDED.fullmatch(name)}
        record("launch", argv=list(argv), cwd=os.getcwd(), HOME=os.environ.get("HOME"), env=variables)
        self.version = os.environ.get("STANDIN_VERSION") or "1.5.23"
        self.release = tuple(map(int, re.findall(r"\d+", self.version)))
        self.flags = flags = parse(argv, self.release)
        self.gemini_dir = Path(flags["gemini-dir"] or flags["gemini_dir"] or Path.home() / ".gemini").absolute()
        self.folder = data_folder(self.gemini_dir)
        self.file_mode = os.environ.get("AGY_CLI_FORCE_FILE_TOKEN_STORAGE") == "true" and self.release >= (1, 5, 16)
        name = time.strftime(f"{'acp' if flags.subcommand == 'acp' else 'cli'}-%Y%m%d_%H%M%S.log")
        self._log = Path(flags["log-file"] or self.folder / "log" / name)

    @property
    def control(self) -> Control:
        try:
            return read_control(self.gemini_dir)
        except msgspec.DecodeError as error:
            raise Exit(1, f"Error: the stand-in's control file is invalid: {error}") from error

    @cached_property
    def settings(self) -> Json:
        """settings.json, with `--settings` over it."""
        saved, given = self.folder / "settings.json", self.flags["settings"] or "{}"
        try:
            base = saved.read_bytes() if saved.exists() else b"{}"
            extra = given if given.lstrip().startswith("{") else Path(given).read_bytes()
            return msgspec.json.decode(base, type=Json) | msgspec.json.decode(extra, type=Json)
        except (OSError, msgspec.DecodeError) as error:
            raise Exit(1, f"Error: failed to load settings: {error}") from error

    def log(self, line: str) -> None:
        _append(self._log, f"{time.strftime('I%m%d %H:%M:%S.000000')} {os.getpid()} standin.go:1] {line}")

    def database(self, conversation: str) -> Path:
        return conversation_path(self.gemini_dir, conversation)

    def knows(self, conversation: str) -> bool:
        return bool(re.fullmatch(r"[\w-]{1,100}", conversation)) and self.database(conversation).is_file()
