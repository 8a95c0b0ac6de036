"""Breakers and the hook."""

from typing import Annotated

from msgspec import Meta, Struct

from agytui.config.units import Tokens


class Breakers(Struct, frozen=True):
    enabled: Annotated[bool, Meta(description="Stop a turn that trips a breaker; if off, trips are only shown")] = True
    repeats: Annotated[
        int, Meta(ge=2, le=50, description="Trip when a failure or a cycle of calls comes this many times")
    ] = 3
    thinking_ceiling: Annotated[
        Tokens, Meta(description="Trip at this many thinking tokens with no file changed; 0 is no limit")
    ] = 100_000
    turn_budget: Annotated[
        Tokens, Meta(description="Trip when a turn has spent this many tokens, cache reads included; 0 is no limit")
    ] = 0
    conversation_budget: Annotated[Tokens, Meta(description="The same for a whole conversation")] = 0
    reground: Annotated[
        bool, Meta(description="After a compaction, let the hook remind the agent of what it changed")
    ] = True
