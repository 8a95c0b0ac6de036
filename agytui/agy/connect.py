"""Adds our status line to agy's settings, and takes it out again.

The command that we write carries the person's own command inside it and needs only `sh`. So theirs keeps working when
agytui is gone, and undoing the change needs no record of ours.
"""

import re
import shlex
import sys
import sysconfig
from pathlib import Path

from agytui.agy.fields import Json
from agytui.agy.settings import Change, read_settings, settings_path
from agytui.errors import Problem

_OURS = re.compile(r"""agytui(?:\.exe)?["']? statusline(?: --account \w+)? 2>(?:/dev/null|nul)""")
_KEPT = re.compile(r"(yours|yours_disabled)=((?:'[^']*'|\"'\"|[^\s;'\"])*); ")
_NEW: Json = {"type": "command", "command": "", "stack_with_default": True}


def is_connected(gemini_dir: Path) -> bool:
    line = _status_line(settings_path(gemini_dir))[1]
    return bool(_OURS.search(line.get("command", ""))) and line.get("enabled") is not False


def plan_connect(gemini_dir: Path, *arguments: str) -> Change:
    """`arguments` go to `agytui statusline`."""
    path = settings_path(gemini_dir)
    settings, current = _status_line(path)
    theirs = _without_ours(current)
    line = {**(theirs or _NEW), "type": "command", "command": _command(theirs, arguments)}
    if theirs.get("enabled") is False:
        line["enabled"] = True
    return Change(path, settings, {**settings, "statusLine": line})


def plan_disconnect(gemini_dir: Path) -> Change:
    path = settings_path(gemini_dir)
    settings, current = _status_line(path)
    theirs = _without_ours(current)
    after = {**settings, "statusLine": theirs}
    if not theirs:
        del after["statusLine"]
    return Change(path, settings, settings if theirs == current else after)


def _status_line(path: Path) -> tuple[Json, Json]:
    settings = read_settings(path)
    line = settings.get("statusLine") or {}
    if not isinstance(line, dict) or not isinstance(line.get("command", ""), str):
        raise Problem(f'{path}: "statusLine" should be an object with a "command" string. Nothing was changed.')
    return settings, line


def _command(theirs: Json, arguments: tuple[str, ...]) -> str:
    program = str(Path(sysconfig.get_path("scripts")) / "agytui")
    command = theirs.get("command", "")
    if sys.platform == "win32":
        if command:
            raise Problem("On Windows agytui cannot share the status line. Remove yours from agy's settings first.")
        return f'"{program}.exe" {" ".join(("statusline", *arguments))} 2>nul & exit 0'
    ours = f"{shlex.join((program, 'statusline', *arguments))} 2>/dev/null"
    if theirs.get("enabled") is False:
        return f"yours_disabled={shlex.quote(command)}; {ours} || true"
    if not command:
        return f"{ours} || true"
    return (
        f'yours={shlex.quote(command)}; input=$(cat); line=$(printf "%s\\n" "$input" | sh -c "$yours"); code=$?; '
        f'printf "%s\\n" "$line"; printf "%s\\n" "$input" | {ours}; exit $code'
    )


def _without_ours(line: Json) -> Json:
    command = line.get("command", "")
    if not _OURS.search(command):
        return line
    kept = _KEPT.match(command)
    restored = {**line, "command": shlex.split(kept[2])[0] if kept else ""}
    if kept and kept[1] == "yours_disabled":
        restored["enabled"] = False
    if restored == _NEW:
        return {}
    return restored if restored["command"] else {k: v for k, v in restored.items() if k not in ("type", "command")}
