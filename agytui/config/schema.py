"""The tables of `config.toml`."""

from msgspec import Struct

from agytui.config.guarding import Breakers
from agytui.config.keeping import Checkpoints
from agytui.config.planning import Budgets, Preflight, Routing


class Config(Struct, frozen=True):
    routing: Routing = Routing()
    preflight: Preflight = Preflight()
    budgets: Budgets = Budgets()
    breakers: Breakers = Breakers()
    checkpoints: Checkpoints = Checkpoints()
