"""Kinds of value that people write in more than one way."""

import re
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

Tokens = Annotated[int, Meta(ge=0, extra={"unit": "tokens"})]
"""`256000` or `"256K"`."""
Share = Annotated[float, Meta(ge=0, le=1, extra={"unit": "share"})]
"""`0.8` or `"80%"`."""
Address = Annotated[str, Meta(extra={"unit": "address"})]
"""A URL, or nothing. It can hold a secret, so only its host is ever shown."""

_SIZES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}


class Unit(NamedTuple):
    expected: str
    read: Callable[[str], object]
    """Raises ValueError."""
    write: Callable[[Any], object]


def read_tokens(typed: str) -> int:
    """`1,5M` and `256.000` mean different things in different countries, so they are refused."""
    pattern = r"(\d{1,3}(?:[,_ ]\d{3}){1,4}|\d{1,15})|(\d{1,6}(?:\.\d{1,3})?) ?([kmb])"
    if not (found := re.fullmatch(pattern, " ".join(typed.lower().split()))):
        raise ValueError
    return round(float(re.sub("[,_ ]", "", found[1] or found[2])) * _SIZES[found[3] or ""])


def _write_tokens(count: int) -> object:
    suffix = max((suffix for suffix, size in _SIZES.items() if count % size == 0), key=_SIZES.__getitem__)
    return f"{count // _SIZES[suffix]}{suffix.upper()}" if count and suffix else count


def _read_share(typed: str) -> float:
    return round(float(typed[:-1]) / 100, 12) if typed.endswith("%") else float(typed)


def _read_address(typed: str) -> str:
    from urllib.parse import urlsplit

    parts = urlsplit(typed)
    usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    if typed and not (usable and typed.isprintable() and " " not in typed):
        raise ValueError
    return typed


def host_of(address: str) -> str:
    from urllib.parse import urlsplit

    return urlsplit(address).netloc.rpartition("@")[2]


UNITS = {
    "tokens": Unit('a number of tokens, such as 256000 or "256K"', read_tokens, _write_tokens),
    "share": Unit('a share up to 100%, such as "80%" or 0.8', _read_share, lambda share: f"{share * 100:.10g}%"),
    "address": Unit('an address that starts with http:// or https://, or "" for none', _read_address, str),
}
