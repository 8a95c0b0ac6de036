"""Breakers and the hook."""

from typing import Annotated

from msgspec import Meta, Struct

from agytui.config.units import Tokens


class Breakers(Struct, frozen=True):
    enabled: Annotated[bool, Meta(description="Stop a turn that makes no progress")] = True
    turn_budget: Annotated[Tokens, Meta(description="Stop a turn at this many tokens; 0 is no limit")] = 0
    conversation_budget: Annotated[Tokens, Meta(description="The same for a whole conversation")] = 0
