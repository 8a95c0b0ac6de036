"""Adds our status line to agy's settings, and takes it out again.

The command that we write carries the person's own command inside it and needs only `sh`. So theirs keeps working when
agytui is gone, and undoing the change needs no record of ours.
"""

import re
import shlex
from pathlib import Path

from agytui.agy.fields import Json
from agytui.agy.settings import Change, read_settings, settings_path, spelled
from agytui.errors import Problem
from agytui.system import shell

_MENTIONED = re.compile(r"""agytui(?:\.exe)?["']? +statusline\b""")
_WORD = r"""(?:'[^']*'|"[^"]*"|[^\s;'"])*"""
_CALL = rf"{_WORD} statusline(?: --account \w+)? 2>(?:/dev/null|nul)"
_SHARE = 'input=$(cat); line=$(printf "%s\\n" "$input" | sh -c "$yours"); code=$?; printf "%s\\n" "$line"; '
_SHARE += 'printf "%s\\n" "$input" | '
# Only these exact forms are ours to rewrite. Any other that calls agytui is the person's own work.
_WRITTEN = re.compile(
    rf"yours=(?P<yours>{_WORD}); {re.escape(_SHARE)}{_CALL}; exit \$code"
    rf"|(?:yours_disabled=(?P<disabled>{_WORD}); )?{_CALL} (?:\|\| true|& exit 0)"
)
_NEW: Json = {"type": "command", "command": "", "stack_with_default": True}


def is_connected(gemini_dir: Path) -> bool:
    line = _status_line(settings_path(gemini_dir))[1]
    return bool(_MENTIONED.search(line.get("command", ""))) and line.get("enabled") is not False


def plan_connect(gemini_dir: Path, *arguments: str) -> Change:
    """`arguments` go to `agytui statusline`."""
    path = settings_path(gemini_dir)
    settings, current = _status_line(path)
    theirs = _without_ours(current)
    if _MENTIONED.search(theirs.get("command", "")):
        return Change(path, settings, settings)
    line = {**(theirs or _NEW), "type": "command", "command": _command(theirs, arguments)}
    if theirs.get("enabled") is False:
        line["enabled"] = True
    return Change(path, settings, {**settings, "statusLine": line})


def plan_disconnect(gemini_dir: Path) -> Change:
    path = settings_path(gemini_dir)
    settings, current = _status_line(path)
    theirs = _without_ours(current)
    if _MENTIONED.search(theirs.get("command", "")):
        raise Problem(f"The status line in {path} was written or changed by hand. Take agytui out of it there.")
    after = {**settings, "statusLine": theirs}
    if not theirs:
        del after["statusLine"]
    return Change(path, settings, settings if theirs == current else after)


def settings_without_us(gemini_dir: Path) -> Json:
    """For another account, whose readings a copy of this status line would give to the wrong one."""
    try:
        return plan_disconnect(gemini_dir).after
    except Problem:
        settings = read_settings(settings_path(gemini_dir))
        return {key: value for key, value in settings.items() if key.lower() != "statusline"}


def _status_line(path: Path) -> tuple[Json, Json]:
    settings = read_settings(path)
    line = spelled(settings, "statusLine", path) or {}
    if isinstance(line, dict):
        for name in ("type", "command", "enabled"):
            spelled(line, name, path)
    if not isinstance(line, dict) or not isinstance(line.get("command", ""), str):
        raise Problem(f'{path}: "statusLine" should be an object with a "command" string. Nothing was changed.')
    return settings, line


def _command(theirs: Json, arguments: tuple[str, ...]) -> str:
    ours, command = shell.quiet_call("statusline", *arguments), theirs.get("command", "")
    if command and not shell.HAS_SH:
        raise Problem("On Windows agytui cannot share the status line. Remove yours from agy's settings first.")
    if shell.HAS_SH and theirs.get("enabled") is False:
        return f"yours_disabled={shlex.quote(command)}; {ours} {shell.ANYWAY}"
    if command:
        return f"yours={shlex.quote(command)}; {_SHARE}{ours}; exit $code"
    return f"{ours} {shell.ANYWAY}"


def _without_ours(line: Json) -> Json:
    command = line.get("command", "")
    if not (_MENTIONED.search(command) and (written := _WRITTEN.fullmatch(command))):
        return line
    restored = {**line, "command": "".join(shlex.split(written["yours"] or written["disabled"] or ""))}
    if written["disabled"]:
        restored["enabled"] = False
    if restored == _NEW:
        return {}
    return restored if restored["command"] else {k: v for k, v in restored.items() if k not in ("type", "command")}
