"""Kinds of value that people write in more than one way."""

from typing import Annotated

from msgspec import Meta

Tokens = Annotated[int, Meta(ge=0, extra={"unit": "tokens"})]
"""`256000` or `"256K"`."""
Share = Annotated[float, Meta(ge=0, le=1, extra={"unit": "share"})]
"""`0.8` or `"80%"`."""
