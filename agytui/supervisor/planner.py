"""Gathers the ledger's history, the readings and the context, for routing and pre-flight to decide from."""

import os
import sqlite3
import stat
import time
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from agytui.accounts.pool import Account, account_of, load_pool
from agytui.accounts.reading_log import logged_readings
from agytui.accounts.standing import Facts, bars, pool_of
from agytui.agy.fields import label
from agytui.agy.settings import read_settings, settings_path, spends_credits
from agytui.config.schema import Config
from agytui.continuity.classifier.tasks import named_files
from agytui.continuity.planning import models, plan_store, shares
from agytui.continuity.planning.advice import Advice, advise
from agytui.continuity.planning.forecast import PastTurn
from agytui.continuity.planning.habits import Sent
from agytui.continuity.planning.outlook import Outlook, Place
from agytui.continuity.planning.pace import Stock, Work, stock
from agytui.continuity.planning.quota_cost import WINDOW_SECONDS, Spend, learn, levels
from agytui.conversations.gauge import gauge_of, total_usage
from agytui.conversations.model import Conversation
from agytui.errors import Problem
from agytui.formats import DAY
from agytui.ledger import queries, turns
from agytui.ledger.store import open_ledger
from agytui.supervisor.driving import prompts

_LEARNED_FROM = 14 * DAY
_FILES, _FILE_TOKENS, _IMAGE_TOKENS = 40, 25_000, 1_100
_SUMMARY_TOKENS = 20_000


def outlook(account: Account, config: Config, *, usage: bool = False) -> Outlook:
    """With `usage`, what each kind of work has used is looked up even if no shares are set. It blocks."""
    now, offered, journal = time.time(), plan_store.offered_models(account.id), plan_store.journal()
    budgets = shares.in_force(config.budgets, plan_store.chosen_budgets())
    credits, chosen, hidden = False, "", list[str]()
    with suppress(Problem):  # the dashboard names the cause
        chosen = label(read_settings(settings_path(account.gemini_dir)), "model")
        credits = account.kind == "personal" and spends_credits(account.gemini_dir)
        hidden = load_pool().hidden_models
    try:
        with open_ledger() as db:
            facts = queries.account_facts(db, account, now)
            stocks = _stocks(facts, turns.recent_calls(db, account.id, now - _LEARNED_FROM), config, now)
            if usage or shares.has_shares(budgets):
                stocks = tuple(_with_usage(db, account, each, stocks, config) for each in stocks)
            history = _history(turns.recent_turns(db), journal)
            used = [] if offered.current else turns.recent_models(db, account.id)
    except Problem:  # a ledger that cannot be used stops no turn
        stocks, history, used = _stocks(Facts.without_ledger(account), [], config, now), (), []
    seen = {models.key_of(name): models.from_name(name) for name in (chosen, *used) if name}
    on_offer = (model for model in offered.models or seen.values() if not any(map(model.is_called, hidden)))
    default = chosen or offered.current or next(iter(used), "")
    return Outlook(config, budgets, stocks, tuple(on_offer), default, history, journal, credits)


def place_in(conversation: Conversation | None, account: Account, model: str = "", effort: str = "") -> Place:
    """With no conversation, a new one."""
    gauge = gauge_of(conversation) if conversation else None
    last = next((call for call in reversed(conversation.calls) if call.kind == "reply"), None) if conversation else None
    if not (conversation and gauge and last):
        return Place(model, effort, conversation.id if conversation else "")
    context = _SUMMARY_TOKENS if gauge.summarised else last.usage.total
    cached = not gauge.summarised and account_of(conversation.path, [account])
    spent = total_usage(conversation.calls).total
    limit = gauge.limit - gauge.used + last.usage.prompt  # the gauge counts differently from the bill
    return Place(model, effort, conversation.id, context, limit, spent, last.model, last.at if cached else 0)


def plan(prompt: str, workspace: Path, known: Outlook, place: Place) -> Advice:
    """It looks at the size of each file named, and reads none."""
    named = [_file_tokens(workspace, name) for name in named_files(prompt)[:_FILES]]
    return advise(prompt, sum(named), known, place, time.time())


def sent(advice: Advice, known: Outlook, *, picked: bool = False) -> Sent:
    """The journal's entry for a turn that starts now, on the advice's own model."""
    model, route = advice.own.model, advice.route
    tier = models.tier_of(model or "unknown", known.config.routing)
    overrode = bool(model and route and not route.model.is_called(model))
    return Sent(time.time(), advice.classed.task, models.key_of(model), tier, advice.place.effort, overrode, picked)


def record_outcome(entry: Sent, conversation: str, outcome: str) -> None:
    """`outcome` is an `Outcome`'s kind, or "tripped" if a breaker stopped the turn."""
    plan_store.add_to_journal(replace(entry, conversation=conversation, outcome=outcome))


def _file_tokens(workspace: Path, name: str) -> int:
    try:
        path = workspace / os.path.expanduser(name)
        found = path.stat()
    except (OSError, ValueError):
        return 0
    if not stat.S_ISREG(found.st_mode):
        return 0
    return _IMAGE_TOKENS if prompts.is_image(path) else min(found.st_size // 4, _FILE_TOKENS)


def _stocks(facts: Facts, calls: Sequence[turns.Spent], config: Config, now: float) -> tuple[Stock, ...]:
    shown, reading = bars(facts, now), facts.reading
    known_since = calls[0].at if len(calls) == turns.CALLS_READ else now - _LEARNED_FROM
    readings = [*logged_readings(facts.account.id, max(reading.since, now - _LEARNED_FROM)), reading] if shown else []
    pools = {model: pool_of(model, shown) for model in {call.model for call in calls}}
    spends: dict[str, list[Spend]] = defaultdict(list)
    for at, model, usage, _ in calls if shown else ():
        spends[pools[model]].append(Spend(at, models.key_of(model), models.weight(usage, model, config.routing)))
    found = []
    for bar in shown:
        history = levels(bar, readings)
        rate = learn(bar, history, spends[bar.pool], known_since)
        found.append(stock(bar, reading.at, history, spends[bar.pool], rate, now))
    return tuple(found)


def _with_usage(db: sqlite3.Connection, account: Account, own: Stock, stocks: Sequence[Stock], config: Config) -> Stock:
    length, ends = WINDOW_SECONDS.get(own.bar.window), own.bar.resets_at
    if not (length and ends):
        return own
    taken: dict[Work, float] = defaultdict(float)
    for _, model, usage, background in turns.spent_since(db, account.id, ends - length):
        if pool_of(model, (each.bar for each in stocks)) == own.bar.pool:
            work = "background" if background else shares.work_of(models.tier_of(model, config.routing))
            taken[work] += own.rate.of(models.key_of(model), models.weight(usage, model, config.routing))
    return own._replace(used=shares.attribute(own, taken))


def _history(rows: Sequence[turns.TurnRow], journal: Sequence[Sent]) -> tuple[PastTurn, ...]:
    """A turn has the class of the last prompt that was sent to its conversation since the turn before."""
    entries: dict[str, list[Sent]] = defaultdict(list)
    for entry in journal:
        entries[entry.conversation].append(entry)
    found, previous = [], dict[str, float]()
    for row in rows:
        own = entries[row.conversation]
        earlier = own[: bisect_right(own, row.at, key=lambda entry: entry.at)]
        task = earlier[-1].task if earlier and earlier[-1].at > previous.get(row.conversation, 0) else None
        previous[row.conversation], growth = row.at, row.largest - row.smallest
        missed = max(0, row.uncached - growth)
        found.append(
            PastTurn(
                row.calls, growth, row.output, row.opening, row.smallest, row.prompt, missed, row.conversation, task
            )
        )
    return tuple(found)
