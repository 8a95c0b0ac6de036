"""The tables of `config.toml`: each setting with its default and its help."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from agytui.config.units import Address, Share, Tokens

Occasion = Literal[
    "turn_finished", "permission_needed", "compaction_near", "breaker_tripped", "quota_low", "quota_back"
]
Channel = Literal["auto", "desktop", "terminal", "bell", "off"]


class Display(Struct, frozen=True):
    theme: Annotated[Literal["dark", "light"], Meta(description="The colours")] = "dark"
    colour_blind: Annotated[bool, Meta(description="Blue, yellow and vermilion instead of green and red")] = False
    private: Annotated[bool, Meta(description="Hide e-mail addresses and paths on the screen")] = False


class Notifications(Struct, frozen=True):
    events: Annotated[tuple[Occasion, ...], Meta(description="What to tell you about")] = get_args(Occasion)
    local: Annotated[Channel, Meta(description="How; auto is the desktop if there is one, else the terminal")] = "auto"
    shortest_turn: Annotated[int, Meta(ge=0, description="Say nothing when a turn ends within this many seconds")] = 0
    quota_low_at: Annotated[Share, Meta(description="A bucket is low when this much of it is left")] = 0.1
    webhook: Annotated[Address, Meta(description="Also post each notification here, as JSON")] = ""
    webhook_text: Annotated[bool, Meta(description="Let the webhook have conversation titles and commands")] = False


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


class Checkpoints(Struct, frozen=True):
    enabled: Annotated[bool, Meta(description="Save the workspace before each turn, on a trip and at a wall")] = True
    max_files: Annotated[int, Meta(ge=1, description="Decline a workspace with more files and folders")] = 100_000
    max_workspace_mb: Annotated[int, Meta(ge=1, description="Decline a workspace with more megabytes to save")] = 1000
    max_file_mb: Annotated[int, Meta(ge=1, description="Skip and list a file of more megabytes")] = 20
    max_store_mb: Annotated[
        int, Meta(ge=1, description="Drop a workspace's oldest checkpoints when they take more megabytes")
    ] = 2000
    keep_days: Annotated[int, Meta(ge=1, description="Drop checkpoints after this many days")] = 30


class Otlp(Struct, frozen=True):
    endpoint: Annotated[Address, Meta(description="Export token usage to this OTLP/HTTP receiver")] = ""


class Config(Struct, frozen=True):
    display: Display = Display()
    notifications: Notifications = Notifications()
    routing: Routing = Routing()
    preflight: Preflight = Preflight()
    budgets: Budgets = Budgets()
    breakers: Breakers = Breakers()
    checkpoints: Checkpoints = Checkpoints()
    otlp: Otlp = Otlp()
    keys: Annotated[dict[str, str], Meta(description="Other keys for actions, by the ids in `agytui config keys`")] = {}
