"""All that routing and pre-flight decide from."""

from typing import NamedTuple

from agytui.accounts.standing import pool_of
from agytui.config.schema import Budgets, Config
from agytui.continuity.planning.forecast import PastTurn
from agytui.continuity.planning.habits import Sent
from agytui.continuity.planning.models import Model, Tier, tier_of
from agytui.continuity.planning.pace import Stock, Work
from agytui.continuity.planning.shares import work_of


class Outlook(NamedTuple):
    """An account, and the person's history. It changes only when a call is made or a reading comes."""

    config: Config = Config()
    budgets: Budgets = Budgets()
    stocks: tuple[Stock, ...] = ()
    models: tuple[Model, ...] = ()
    default_model: str = ""
    """The one that agy starts with."""
    history: tuple[PastTurn, ...] = ()
    journal: tuple[Sent, ...] = ()
    credits: bool = False
    """agy is set to go on with paid credits when the quota is spent."""

    def tier(self, model: Model) -> Tier:
        return tier_of(model.id, self.config.routing)

    def stocks_of(self, model: str) -> list[Stock]:
        pool = pool_of(model, (stock.bar for stock in self.stocks))
        return [stock for stock in self.stocks if stock.bar.pool == pool]

    def works_in(self, stock: Stock) -> set[Work]:
        """The kinds of work that can draw on a bucket."""
        kinds = {work_of(self.tier(model)) for model in self.models if stock in self.stocks_of(model.id)}
        return {"background", *stock.used, *(kinds or ("reasoning", "fast"))}


class Place(NamedTuple):
    """Where a prompt would go."""

    model: str = ""
    effort: str = ""
    conversation: str = ""
    context: int = 0
    limit: int = 0
    spent: int = 0
    cached_model: str = ""
    cached_at: float = 0
    """When `cached_model` last answered in it, on this account."""
