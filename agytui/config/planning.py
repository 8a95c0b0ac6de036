"""Routing, pre-flight and budgets."""

from typing import Annotated

from msgspec import Meta, Struct

from agytui.config.units import Share


class Routing(Struct, frozen=True):
    enabled: Annotated[bool, Meta(description="Propose a model while a prompt is typed")] = True
    learn: Annotated[bool, Meta(description="Let your own choices of model, and how turns ended, change it")] = True
    light_models: Annotated[str, Meta(description="Words in the names of models that are for small edits")] = (
        "flash lite haiku oss"
    )
    deep_models: Annotated[str, Meta(description="The same for cross-file work, debugging and planning")] = (
        "argon carbon neon opus pro"
    )
    cache_minutes: Annotated[int, Meta(ge=0, description="How long a cache counts as warm after a call")] = 5


class Preflight(Struct, frozen=True):
    enabled: Annotated[bool, Meta(description="Ask before sending a turn that may not fit")] = True
    warn_at: Annotated[Share, Meta(description="Warn when a turn may take this much of what is left")] = 0.7


class Budgets(Struct, frozen=True):
    reasoning: Annotated[Share, Meta(description="The deep models' share of each bucket; 0 is not set")] = 0
    fast: Annotated[Share, Meta(description="The other models' share; 0 is not set")] = 0
    background: Annotated[Share, Meta(description="The share of subagents and summaries; 0 is not set")] = 0
    weekly_reserve: Annotated[Share, Meta(description="Hold back this much of each weekly bucket")] = 0

    def __post_init__(self) -> None:
        if self.reasoning + self.fast + self.background > 1.001:
            raise ValueError("reasoning, fast and background add up to more than 100%")
