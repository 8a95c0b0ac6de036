"""Reads a value as people write it, by the type that the schema gives it."""

from collections.abc import Iterable
from typing import Any

from msgspec import inspect as types

from agytui.config.units import UNITS, Unit

_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def folded(name: str) -> str:
    """The same for `Turn-Budget`, `turnBudget` and `turn_budget`, and for either spelling of colour."""
    return "".join(filter(str.isalnum, name.casefold())).replace("color", "colour")


def match(name: str, known: Iterable[str]) -> str | None:
    return next((candidate for candidate in known if folded(candidate) == folded(name)), None)


def suggest(name: str, known: Iterable[str]) -> str:
    import difflib

    known = list(known)
    close = difflib.get_close_matches(name.lower(), known, 1)
    return f"Did you mean {close[0]}?" if close else f"Remove it, or use one of: {', '.join(known)}."


def bare(kind: types.Type) -> types.Type:
    """Without its annotations."""
    return bare(kind.type) if isinstance(kind, types.Metadata) else kind


def unit_of(kind: types.Type) -> Unit | None:
    return UNITS.get((kind.extra or {}).get("unit", "")) if isinstance(kind, types.Metadata) else None


def is_text(kind: types.Type) -> bool:
    return isinstance(bare(kind), types.StrType)


def item_choices(kind: types.Type) -> tuple[Any, ...]:
    kind = bare(kind)
    return choices(kind.item_type) if isinstance(kind, types.VarTupleType) else ()


def choices(kind: types.Type) -> tuple[Any, ...]:
    match kind := bare(kind):
        case types.BoolType():
            return True, False
        case types.LiteralType():
            return kind.values
    return ()


def read(value: Any, kind: types.Type) -> Any:
    """What msgspec can then check strictly. Text, as from a variable, is taken for any type. Raises ValueError."""
    unit, kind = unit_of(kind), bare(kind)
    if isinstance(value, str):
        value = unit.read(value.strip()) if unit else _from_text(value, kind)
    if isinstance(kind, types.BoolType) and type(value) is int:
        return _TRUTHS.get(str(value), value)
    if isinstance(kind, types.LiteralType) and isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(kind, types.VarTupleType) and isinstance(value, list):
        return [read(item, kind.item_type) for item in value]
    return value


def _from_text(text: str, kind: types.Type) -> object:
    word = text.strip()
    match kind:
        case types.BoolType():
            return _TRUTHS.get(word.lower(), text)
        case types.LiteralType():
            return match(word, map(str, kind.values)) or text
        case types.IntType():
            return int(word)
        case types.VarTupleType() | types.DictType() if word.startswith(("[", "{")):
            import tomllib

            return tomllib.loads(f"value = {word}")["value"]
        case types.VarTupleType():
            return [item.strip() for item in word.split(",") if item.strip()]
    return text


def expected(kind: types.Type) -> str:
    """Completes "must be …"."""
    if unit := unit_of(kind):
        return unit.expected
    match kind := bare(kind):
        case types.BoolType():
            return "true or false"
        case types.LiteralType():
            return "one of " + ", ".join(f'"{value}"' for value in kind.values)
        case types.IntType():
            bounds = {"at least": kind.ge, "at most": kind.le}
            limits = " and ".join(f"{words} {bound}" for words, bound in bounds.items() if bound is not None)
            return f"a whole number, {limits}" if limits else "a whole number"
        case types.VarTupleType():
            return f"a list in [brackets], each item {expected(kind.item_type)}"
        case types.DictType():
            return f"a table, each value {expected(kind.value_type)}"
    return "text in quotes"
