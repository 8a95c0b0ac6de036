"""Routing, pre-flight and budgets."""

from typing import Annotated

from msgspec import Meta, Struct

from agytui.config.units import Share


class Routing(Struct, frozen=True):
    enabled: Annotated[bool, Meta(description="Propose a model while a prompt is typed")] = True


class Preflight(Struct, frozen=True):
    warn_at: Annotated[Share, Meta(description="Warn when a turn may take this much of what is left")] = 0.7


class Budgets(Struct, frozen=True):
    weekly_reserve: Annotated[Share, Meta(description="Hold back this much of each weekly bucket")] = 0
