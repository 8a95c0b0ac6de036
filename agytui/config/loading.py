"""Reads the configuration: the defaults, then the file, then environment variables."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from agytui.config import values
from agytui.config.schema import Config
from agytui.config.settings import Setting, all_settings, names_under
from agytui.errors import Problem
from agytui.paths import config_path
from agytui.text import clean

SIZE_LIMIT = 2**18

_last_good: dict[Path, Config] = {}


class Loaded(NamedTuple):
    config: Config
    sources: Mapping[str, str]
    """For each setting that is set, `file` or its variable."""
    mistakes: tuple[str, ...]


def load_config() -> Config:
    """For commands: a mistake is a `Problem`."""
    loaded = load()
    if loaded.mistakes:
        raise Problem("\n".join(loaded.mistakes))
    return loaded.config


def current_config() -> Config:
    """For what runs on: the file as it now is, or while it has a mistake, the last good values."""
    return load().config


def load() -> Loaded:
    """With a mistake and no earlier values to keep, all that can be understood applies."""
    path = config_path()
    variables = tuple((name, os.environ[name]) for name in os.environ if name.startswith("AGYTUI_"))
    try:
        loaded = understand(path, read_text(path), variables)
    except Problem as problem:
        loaded = understand(path, "", variables)._replace(mistakes=(str(problem),))
    if not loaded.mistakes:
        _last_good[path] = loaded.config
    return loaded._replace(config=_last_good.get(path, loaded.config))


def read_text(path: Path) -> str:
    try:
        if not path.is_dir() and not path.is_file():
            return ""
        with open(path, encoding="utf-8-sig", newline="") as file:
            text = file.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise Problem(f"{path}: {error.strerror}. Make it a file that you can read.") from error
    except UnicodeDecodeError:
        raise Problem(f"{path} is not UTF-8. Save it again with that encoding.") from None
    if len(text) > SIZE_LIMIT:
        raise Problem(f"{path} is over the limit of {SIZE_LIMIT >> 10} KiB. Is it the right file?")
    return text


@lru_cache(1)
def understand(path: Path, text: str, variables: tuple[tuple[str, str], ...] = ()) -> Loaded:
    mistakes: list[str] = []
    chosen: dict[tuple[str, ...], object] = {}
    sources: dict[str, str] = {}
    entries = [(setting, value, "file") for setting, value in _entries(_parse(path, text), (), mistakes)]
    mistakes = [f"{path}: {mistake}" for mistake in mistakes]
    if given := dict(variables):
        entries += [(it, given[it.variable], it.variable) for it in all_settings().values() if given.get(it.variable)]
    for setting, written, source in entries:
        called = f"{path}: {setting.name}" if source == "file" else f"The variable {source}"
        try:
            if sources.get(setting.name) == source:
                raise Problem(f"{called} is set twice, in different spellings. Remove one.")
            chosen[setting.path], sources[setting.name] = setting.read(written, called), source
        except Problem as problem:
            mistakes.append(str(problem))
    clashes: list[str] = []
    config = _filled(Config(), (), chosen, clashes)
    return Loaded(config, sources, tuple(map(clean, (*mistakes, *(f"{path}: {clash}" for clash in clashes)))))


def _filled(table: Any, path: tuple[str, ...], chosen: Mapping[tuple[str, ...], object], clashes: list[str]) -> Any:
    """A table gets all its values at once, since it may check them against each other."""
    changes = {}
    for name in table.__struct_fields__:
        default, place = getattr(table, name), (*path, name)
        changes[name] = (
            _filled(default, place, chosen, clashes) if isinstance(default, Struct) else chosen.get(place, default)
        )
    try:
        return type(table)(**changes)
    except ValueError as error:
        clashes.append(f"[{'.'.join(path)}]: {error}. Change one of them.")
        return table


def _parse(path: Path, text: str) -> dict[str, Any]:
    if not text:
        return {}
    import tomllib

    try:
        return tomllib.loads(text, parse_float=str)  # so that 256.000 is not taken for 256
    except (ValueError, RecursionError) as error:
        raise Problem(clean(f"{path}{_explain(str(error), text)}")) from None


def _explain(error: str, text: str) -> str:
    """The parser names a line and a column. This adds the key and the fix."""
    cause, _, place = error.partition(" (at ")
    lines = text.split("\n")
    number = int(found[1]) if (found := re.match(r"line (\d+)", place)) else len(lines)
    entry = re.match(r"\s*([\w.-]+)\s*([=:])\s*(.*)", lines[number - 1])
    if "overwrite" in cause or "twice" in cause:
        fix = "It is there twice; remove one."
    elif re.search(r"[^\S \t\r]", lines[number - 1]):
        fix = "It has a no-break space or the like; type a plain one."
    elif not entry or entry[2] == ":":
        fix = "Each line is a [table], a key = value or a # comment."
    elif entry[3].lower().startswith(("true", "false")):
        fix = "Write true or false, in lower case."
    elif "\\" in entry[3]:
        fix = "Put text with a backslash in 'single quotes'."
    else:
        fix = 'Put text, and figures such as "80%" or "256K", in straight quotes.'
    key = f"{entry[1]}: " if entry else ""
    return f", line {number}: {key}{cause[:1].lower()}{cause[1:]}. {fix}"


def _entries(table: dict[str, Any], path: tuple[str, ...], mistakes: list[str]) -> Iterator[tuple[Setting, object]]:
    for name, value in table.items():
        known, called = values.match(name, names_under(path)), ".".join((*path, name))
        if known is None:
            mistakes.append(f"{called} is not a setting. {_advice(name, path)}")
        elif setting := all_settings().get((*path, known)):
            yield setting, value
        elif isinstance(value, dict):
            yield from _entries(value, (*path, known), mistakes)
        else:
            mistakes.append(f"{called} is a table. Write [{called}] on a line, and its settings below.")


def _advice(name: str, path: tuple[str, ...]) -> str:
    homes = [f"[{'.'.join(known[:-1])}]" for known in all_settings() if known[1:] and values.match(name, known[-1:])]
    return f"Move it under {' or '.join(homes)}." if homes else values.suggest(name, names_under(path))
