"""The look of the screen, notifications and the export of usage."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from agytui.config.units import Address, Share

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


class Otlp(Struct, frozen=True):
    endpoint: Annotated[Address, Meta(description="Export token usage to this OTLP/HTTP receiver")] = ""
