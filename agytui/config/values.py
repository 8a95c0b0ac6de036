"""Reads a value as people write it, by the type that the schema gives it."""

from collections.abc import Iterable
from typing import Any

from msgspec import inspect as types

from agytui.config.units import UNITS, Unit

_TRUTHS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_LISTS = types.ListType | types.VarTupleType | types.FrozenSetType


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
    """Without its annotations, and without None, which TOML cannot write."""
    if isinstance(kind, types.Metadata):
        return bare(kind.type)
    if isinstance(kind, types.UnionType) and kind.includes_none and len(kind.types) == 2:
        return bare(next(part for part in kind.types if not isinstance(part, types.NoneType)))
    return kind


def unit_of(kind: types.Type) -> Unit | None:
    return UNITS.get((kind.extra or {}).get("unit", "")) if isinstance(kind, types.Metadata) else None


def is_text(kind: types.Type) -> bool:
    return isinstance(bare(kind), types.StrType)


def item_choices(kind: types.Type) -> tuple[Any, ...]:
    kind = bare(kind)
    return choices(kind.item_type) if isinstance(kind, _LISTS) else ()


def choices(kind: types.Type) -> tuple[Any, ...]:
    kind = bare(kind)
    return (
        (True, False)
        if isinstance(kind, types.BoolType)
        else kind.values
        if isinstance(kind, types.LiteralType)
        else ()
    )


def read(value: Any, kind: types.Type) -> Any:
    """What msgspec can then check strictly. Text, as from a variable, is taken for any type. Raises ValueError."""
    unit, kind = unit_of(kind), bare(kind)
    if isinstance(value, str):
        value = unit.read(value.strip()) if unit else _from_text(value, kind)
    if isinstance(kind, types.BoolType) and type(value) is int:
        return _TRUTHS.get(str(value), value)
    if isinstance(kind, types.LiteralType) and isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(kind, _LISTS) and isinstance(value, list):
        return [read(item, kind.item_type) for item in value]
    if isinstance(kind, types.DictType) and isinstance(value, dict):
        return {read(key, kind.key_type): read(item, kind.value_type) for key, item in value.items()}
    if isinstance(kind, types.StructType) and isinstance(value, dict):
        fields = {field.encode_name: field.type for field in kind.fields}
        names = {name: known for name in value if (known := match(name, fields))}
        if len(set(names.values())) < len(value):
            raise ValueError
        return {known: read(value[name], fields[known]) for name, known in names.items()}
    return value


def _from_text(text: str, kind: types.Type) -> object:
    word = text.strip()
    if isinstance(kind, types.BoolType):
        return _TRUTHS.get(word.lower(), text)
    if isinstance(kind, types.LiteralType):
        return next((value for value in kind.values if folded(str(value)) == folded(word)), text)
    if isinstance(kind, types.IntType | types.FloatType):
        return int(word) if isinstance(kind, types.IntType) else float(word)
    if isinstance(kind, _LISTS | types.DictType) and word.startswith(("[", "{")):
        import tomllib

        return tomllib.loads(f"value = {word}")["value"]
    if isinstance(kind, _LISTS):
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
        case types.IntType() | types.FloatType():
            bounds = (("at least", kind.ge), ("above", kind.gt), ("at most", kind.le), ("below", kind.lt))
            limits = " and ".join(f"{words} {bound:g}" for words, bound in bounds if bound is not None)
            return f"a {'whole ' * isinstance(kind, types.IntType)}number" + f", {limits}" * bool(limits)
        case types.ListType() | types.VarTupleType() | types.FrozenSetType():
            return f"a list in [brackets], each item {expected(kind.item_type)}"
        case types.DictType():
            names = f", each name {expected(kind.key_type)}" * bool(choices(kind.key_type))
            return f"a table{names}, each value {expected(kind.value_type)}"
        case types.StructType():
            parts = (f"{field.encode_name} ({expected(field.type)})" for field in kind.fields)
            return f"a table of {', '.join(parts)}"
    return "text in quotes"
