"""The tables of `config.toml`."""

from typing import Annotated

from msgspec import Meta, Struct

from agytui.config.guarding import Breakers
from agytui.config.habits import Display, Notifications, Otlp
from agytui.config.keeping import Checkpoints
from agytui.config.planning import Budgets, Preflight, Routing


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
