"""The schema as a flat list of settings, which the loader, the settings screen and the commands all go by."""

from collections.abc import Iterator
from functools import cache, reduce
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct
from msgspec import inspect as types

from agytui.config import values
from agytui.config.schema import Config
from agytui.config.units import UNITS, host_of
from agytui.errors import Problem


class Setting(NamedTuple):
    path: tuple[str, ...]
    annotation: Any

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def variable(self) -> str:
        return "_".join(("AGYTUI", *self.path)).upper()

    @property
    def kind(self) -> types.Type:
        return types.type_info(self.annotation)

    @property
    def description(self) -> str:
        kind = self.kind
        return str((kind.extra_json_schema or {}).get("description", "")) if isinstance(kind, types.Metadata) else ""

    @property
    def secret(self) -> bool:
        return values.unit_of(self.kind) is UNITS["address"]

    def value(self, config: Config) -> Any:
        return reduce(getattr, self.path, config)

    def read(self, written: object, called: str = "") -> Any:
        """The message never repeats the value, which may be a secret."""
        try:
            return msgspec.convert(values.read(written, self.kind), self.annotation)
        except ValueError:
            raise Problem(f"{called or self.name} must be {values.expected(self.kind)}.") from None

    def written(self, value: object) -> Any:
        """As it is best put in the file."""
        unit = values.unit_of(self.kind)
        if unit:
            return unit.write(value)
        return list(value) if isinstance(value, tuple) else value

    def shown(self, config: Config) -> Any:
        value = self.value(config)
        return f"{host_of(value)}/…" if self.secret and value else self.written(value)


def _walk(table: Struct, path: tuple[str, ...]) -> Iterator[Setting]:
    for field in msgspec.structs.fields(table):
        if isinstance(inner := getattr(table, field.name), Struct):
            yield from _walk(inner, (*path, field.name))
        else:
            yield Setting((*path, field.name), field.type)


@cache
def all_settings() -> dict[tuple[str, ...], Setting]:
    return {setting.path: setting for setting in _walk(Config(), ())}


def names_under(path: tuple[str, ...]) -> list[str]:
    return list(dict.fromkeys(known[len(path)] for known in all_settings() if known[: len(path)] == path))


def find_setting(name: str) -> Setting:
    named = {setting.name: setting for setting in all_settings().values()}
    if found := values.match(name, named):
        return named[found]
    raise Problem(f"{name} is not a setting. {values.suggest(name, named)}")
