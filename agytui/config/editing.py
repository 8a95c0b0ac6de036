"""Changes one setting in `config.toml` when the person asks for that. Comments, order and spelling stay."""

import codecs
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from agytui.config import values
from agytui.config.loading import read_text, understand
from agytui.config.schema import Config
from agytui.config.settings import Setting, all_settings
from agytui.errors import Problem
from agytui.paths import config_path, replace_file


def as_toml(value: object) -> str:
    """On one line."""
    holder = tomlkit.array()
    holder.append(value)
    return holder.as_string()[1:-1]


def save_setting(setting: Setting, typed: object) -> None:
    value, path = setting.read(typed), config_path()
    before = read_text(path)
    known = understand(path, before).mistakes
    try:
        document = tomlkit.parse(before.replace("\r\n", "\n"))
        table: Any = document
        for name in setting.path[:-1]:
            table = table.setdefault(values.match(name, table) or name, {})
        _assign(table, values.match(setting.path[-1], table) or setting.path[-1], setting.written(value))
        after = document.as_string().replace("\n", "\r\n" if "\r\n" in before else "\n")
        saved, _, mistakes = understand(path, after)
        if fresh := [mistake for mistake in mistakes if mistake not in known]:
            raise Problem(f"{fresh[0]} Nothing was saved.")
    except (TOMLKitError, TypeError, AttributeError):
        saved = None
    if saved is None or setting.value(saved) != value:
        raise Problem(known[0] if known else f"{path} is laid out in a way that needs {setting.name} set by hand.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        marked = before and path.read_bytes().startswith(codecs.BOM_UTF8)
        replace_file(path, after.encode("utf-8-sig" if marked else "utf-8"))
    except OSError as error:
        raise Problem(f"Cannot save {path}: {error.strerror}.") from error


def _assign(table: Any, name: str, value: object) -> None:
    """A table is changed entry by entry, since the comments inside it would go with it."""
    if isinstance(value, dict) and isinstance(table.get(name), dict):
        for gone in set(table[name]) - set(value):
            del table[name][gone]
        for key, item in value.items():
            _assign(table[name], key, item)
    elif isinstance(value, list) and isinstance(table.get(name), list):
        for position in reversed(range(len(table[name]))):
            if table[name][position] not in value:
                del table[name][position]
        table[name].extend(item for item in value if item not in table[name])
        if table[name] != value:
            table[name] = value
    elif table.get(name) != value or name not in table:
        table[name] = value


def reference() -> str:
    """A whole file that changes nothing: every setting with its help and its default, commented out."""
    lines, heading = ["# agytui's settings. Remove the # before one to change it."], ""
    for setting in all_settings().values():
        default = setting.shown(Config())
        table = setting.name if isinstance(default, dict) else ".".join(setting.path[:-1])
        entries = default if isinstance(default, dict) else {setting.path[-1]: default}
        if table != heading:
            lines += ["", f"[{table}]"] if f"[{table}]" not in lines else []
            heading = table
        lines.append(f"## {setting.description}. It is {values.expected(setting.kind)}. ({setting.variable})")
        lines += (f"# {tomlkit.key(key).as_string()} = {as_toml(value)}" for key, value in entries.items())
    return "\n".join(lines)
