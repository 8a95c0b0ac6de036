"""Adds our hook to agy's `hooks.json`, and takes it out again."""

from pathlib import Path

from agytui.agy.fields import Json
from agytui.agy.hook_call import EVENT, TIMEOUT_SECONDS
from agytui.agy.settings import Change, read_settings
from agytui.errors import Problem
from agytui.system import shell

_NAME = "agytui"


def hooks_path(gemini_dir: Path) -> Path:
    return gemini_dir / "config" / "hooks.json"


def has_hook(gemini_dir: Path) -> bool:
    entry = _entry(hooks_path(gemini_dir))[1]
    return any(map(_is_ours, entry.get(EVENT, []))) and entry.get("enabled") is not False


def plan_hook(gemini_dir: Path) -> Change:
    path = hooks_path(gemini_dir)
    hooks, entry = _entry(path)
    handlers = entry.get(EVENT, [])
    written = next(filter(_is_ours, handlers), {"type": "command", "command": "", "timeout": TIMEOUT_SECONDS})
    ours = {**written, "command": shell.hook_call()}
    others = [handler for handler in handlers if not _is_ours(handler)]
    after = {**entry, EVENT: handlers if ours in handlers else [*others, ours]}
    if entry.get("enabled") is False:
        after["enabled"] = True
    return Change(path, hooks, {**hooks, _NAME: after})


def plan_unhook(gemini_dir: Path) -> Change:
    path = hooks_path(gemini_dir)
    hooks, entry = _entry(path)
    others = [handler for handler in entry.get(EVENT, []) if not _is_ours(handler)]
    if others == entry.get(EVENT, []):
        return Change(path, hooks, hooks)
    rest = {**entry, EVENT: others} if others else {key: value for key, value in entry.items() if key != EVENT}
    after = {**hooks, _NAME: rest}
    if rest.keys() <= {"enabled"}:
        del after[_NAME]
    return Change(path, hooks, after)


def _entry(path: Path) -> tuple[Json, Json]:
    hooks = read_settings(path)
    entry = hooks.get(_NAME, {})
    if not isinstance(entry, dict) or not isinstance(entry.get(EVENT, []), list):
        raise Problem(f'{path}: "{_NAME}" should be an object with a "{EVENT}" list. Nothing was changed.')
    return hooks, entry


def _is_ours(handler: object) -> bool:
    command = handler.get("command") if isinstance(handler, dict) else None
    return isinstance(command, str) and shell.is_hook_call(command)
