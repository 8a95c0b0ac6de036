"""agy's JSON settings, and a change to one of their files that is shown before it is made."""

import codecs
import difflib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agytui.agy.fields import Json, parse_object
from agytui.conversations.folders import data_folder
from agytui.errors import Problem
from agytui.paths import replace_file
from agytui.text import clean

_NOT_JSON = (
    (rb"//|/\*|#", " JSON has no comments; take them out."),
    (rb",\s*+[]}]", " Take out the comma before a closing bracket."),
)


@dataclass(frozen=True)
class Change:
    path: Path
    before: Json
    after: Json

    @property
    def needed(self) -> bool:
        return self.before != self.after

    def diff(self) -> list[str]:
        """Only the keys that change: the rest of the file can hold private things."""
        keys = [key for key in self.before | self.after if self.before.get(key) != self.after.get(key)]
        old, new = (
            _dump({key: side[key] for key in keys if key in side}).splitlines()[1:-1]
            for side in (self.before, self.after)
        )
        return [clean(line) for line in difflib.unified_diff(old, new, n=99, lineterm="")][3:]

    def apply(self) -> None:
        if read_settings(self.path) != self.before:
            raise Problem(f"{self.path} changed in the meantime, so nothing was written. Try again.")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            line_end = "\r\n" if self.path.exists() and b"\r" in self.path.read_bytes() else "\n"
            replace_file(self.path, f"{_dump(self.after)}\n".replace("\n", line_end).encode(errors="backslashreplace"))
        except OSError as error:
            raise Problem(f"Cannot write {self.path}: {error.strerror}") from error
        except ValueError:
            raise Problem(f"{self.path} has a number that JSON cannot hold, so it was left as it is.") from None


def settings_path(gemini_dir: Path) -> Path:
    return data_folder(gemini_dir) / "settings.json"


def read_settings(path: Path) -> Json:
    try:
        raw = path.read_bytes()
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise Problem(f"Cannot read {path}: {error.strerror}") from error
    try:
        return parse_object(raw, str(path)) if raw.removeprefix(codecs.BOM_UTF8).strip() else {}
    except Problem as problem:
        bare = re.sub(rb'"(?:[^"\\\n]|\\.)*+"', b'""', raw)
        advice = next((advice for sign, advice in _NOT_JSON if re.search(sign, bare)), "")
        raise Problem(f"{problem}.{advice}") from None


def _dump(settings: Json) -> str:
    return json.dumps(settings, indent=2, ensure_ascii=False, allow_nan=False)


def spelled(settings: Json, name: str, path: Path) -> Any:
    """One key's value, or None. Whether agy honours it in another letter case is not known, so that is a `Problem`."""
    for key in settings:
        if key != name and key.casefold() == name.casefold():
            raise Problem(f'{path} has "{clean(key)}", which agy spells "{name}". Rename it there.')
    return settings.get(name)


def setting(gemini_dir: Path, name: str) -> Any:
    path = settings_path(gemini_dir)
    return spelled(read_settings(path), name, path)


def spends_credits(gemini_dir: Path) -> bool:
    """Whether agy goes on with paid credits when the quota is spent. Either of two settings turns that on."""
    path = gemini_dir / "config" / "config.json"
    shared = spelled(read_settings(path), "userSettings", path)
    in_shared = isinstance(shared, dict) and spelled(shared, "useAiCredits", path)
    return bool(setting(gemini_dir, "useG1Credits") or in_shared)
