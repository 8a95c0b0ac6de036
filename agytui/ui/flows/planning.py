"""Pre-flight before a prompt is sent, and taking a proposed model."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field

from rich.text import Text

from agytui.continuity.classifier.tasks import is_command
from agytui.continuity.planning import models, plan_store, plan_wording
from agytui.continuity.planning.advice import Advice, is_split, split
from agytui.continuity.planning.habits import Sent
from agytui.continuity.planning.preflight import Limit
from agytui.continuity.planning.routing import Route
from agytui.errors import Problem
from agytui.supervisor import planner
from agytui.ui.dialogs import Choice
from agytui.ui.flows.desk import Desk

_SENDS = ("g", "y")
_TITLES = {"warn": "This turn may not fit", "stop": "This turn does not fit"}
_GO_ON = {"quota": "send all the same", "reserve": "use the reserve", "share": "borrow from the other shares"}


@dataclass
class _Memory:
    """What one pre-flight leaves for the next."""

    choosing: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Held while agy is told of a model, so that a prompt waits for that."""
    taken: str = ""
    """The key of the model that the last proposal taken, or the last turn, left in use."""
    running: Sent | None = None
    accepted: dict[str, float] = field(default_factory=dict)
    """What was left of each limit when the person last chose to go on."""
    told: set[str] = field(default_factory=set)


async def preflight(desk: Desk, prompt: str) -> str | None:
    """The text to send, which is always `prompt` itself. With None or an error, it is back in the box."""
    answer = None
    try:
        async with desk.remembered(_Memory).choosing:
            steers = desk.driver.busy and desk.driver.seat.phase != "paused"
            answer = "g" if steers or is_command(prompt) else await _decide(desk, prompt)
    finally:
        if answer not in _SENDS and desk.box.is_attached:
            desk.box.offer(split(prompt) if answer == "s" else prompt)
            desk.box.enter()
    if answer == "h":
        desk.start("handoff.review")
    return prompt if answer in _SENDS else None


async def _decide(desk: Desk, prompt: str) -> str | None:
    advisor, memory = desk.advisor, desk.remembered(_Memory)
    memory.running = None
    await advisor.refresh(desk.driver.seat.account())
    advice = await _advise(desk, prompt)
    if not desk.driver.link.session and any(fit.verdict != "go" for fit in (advice.own, *advice.fits.values())):
        with suppress(Problem):  # the turn itself will meet this again, and say what to do
            await _learn_models(desk)  # only agy knows which model it starts with
        advice = await _advise(desk, prompt)
    while (answer := await _ask(desk, advice, prompt)) == "l" and advice.fallback:
        await _choose(desk, advice.fallback)
        advice = await _advise(desk, prompt)
    if answer not in _SENDS:
        return answer
    for note in plan_wording.borrowings(advice.own):
        if note not in memory.told:
            memory.told.add(note)
            desk.tell(note, "warn", keep=True)
    model = models.key_of(advice.own.model)
    picked = bool(desk.driver.link.wanted.get("model")) and model != memory.taken
    memory.running, memory.taken = planner.sent(advice, advisor.outlook, picked=picked), model
    return answer


async def record(desk: Desk, outcome: str) -> None:
    """After a turn that `preflight` let go. `outcome` is an `Outcome`'s kind, or "tripped"."""
    memory, link = desk.remembered(_Memory), desk.driver.link
    entry, memory.running = memory.running, None
    if entry:
        await asyncio.to_thread(planner.record_outcome, entry, link.conversation, outcome)


async def take(desk: Desk) -> None:
    """Choose the model and the effort that are proposed for what is in the box."""
    advisor, text = desk.advisor, desk.box.text
    if not text.strip():
        raise Problem("Type a prompt first, and a model is proposed for it.")
    if desk.driver.busy:
        raise Problem("A turn is running, and keeps its model.")
    async with desk.remembered(_Memory).choosing:
        advice = await _advise(desk, text)
        if not plan_store.offered_models(advisor.account).models:
            await _learn_models(desk)
            if (listed := await _advise(desk, text)).route != advice.route:  # not what the person saw
                advisor.reconsider()
                raise Problem(f"agy has listed its models, and {listed.route} is proposed. ctrl+t takes it.")
        if advice.route is None:
            raise Problem("Routing is off in config.toml.")
        await _choose(desk, advice.route)
    advisor.reconsider()


async def _advise(desk: Desk, prompt: str) -> Advice:
    """From the driver, which the scene follows a moment later."""
    seat, link = desk.driver.seat, desk.driver.link
    chosen = link.wanted | {
        name: option.current
        for name, option in (link.session.options if link.session else {}).items()
        if option.current
    }
    where = str(link.workspace), seat.path, chosen.get("model", ""), chosen.get("thought_level", "")
    return await desk.advisor.advise(prompt, seat.account(), where)


async def _learn_models(desk: Desk) -> None:
    account = desk.driver.seat.account()
    await desk.driver.options()  # which remembers them
    await desk.advisor.refresh(account)


async def _choose(desk: Desk, route: Route) -> None:
    """By what agy offers now, which may not be what was remembered."""
    options = await desk.driver.options()
    offered = options["model"].choices if "model" in options else ()
    values = [
        choice.value for choice in offered if route.model.is_called(choice.value) or route.model.is_called(choice.name)
    ]
    if values:
        await desk.driver.choose("model", next((v for v in values if models.effort_in(v) == route.effort), values[0]))
        levels = (await desk.driver.options()).get("thought_level")
        if levels and any(choice.value == route.effort for choice in levels.choices):
            await desk.driver.choose("thought_level", route.effort)
        desk.remembered(_Memory).taken = route.model.key
    await _learn_models(desk)
    if not values:
        raise Problem(f"agy no longer offers {route.model.name} on this account.")


async def _ask(desk: Desk, advice: Advice, prompt: str) -> str | None:
    """It goes unasked if it fits, or if the person has chosen to go on and half of what was left then still is."""
    advisor, memory, fit = desk.advisor, desk.remembered(_Memory), advice.own
    limit = fit.limit if advisor.outlook.config.preflight.enabled else None
    name = _name(advisor.account, fit.model, limit) if limit else ""
    settled = (
        limit and limit.verdict == "warn" and (is_split(prompt) or limit.left * 2 >= memory.accepted.get(name, 1e18))
    )
    if not fit.credits and (limit is None or settled):
        return "g"
    body = [Text(plan_wording.problem(fit.limit, time.time()), "bold")] if fit.limit else []
    current = models.find(advice.fits, fit.model)
    body.append(Text(plan_wording.likely(advice.forecast, fit, current.short_name if current else "")))
    if fit.credits:
        body.append(Text("Past the quota, agy goes on with paid AI credits, as its settings say.", "warn"))
    choices = _alternatives(advice, prompt)
    if advice.fallback:
        body.append(Text(f"On {advice.fallback}: {plan_wording.on(advice.fits[advice.fallback.model])}.", "muted"))
    if len(desk.scene.survey.accounts) > 1 and limit and limit.kind == "quota":
        body.append(Text("For another account: esc, then alt+1-9. The prompt is kept.", "muted"))
    go_on = _GO_ON.get(limit.kind if limit else "", "send all the same")
    choices.append(Choice("y", "send, and allow paid credits") if fit.credits else Choice("g", go_on))
    title = (
        "Paid credits"
        if fit.credits or not limit
        else "Share spent"
        if limit.kind == "share"
        else _TITLES[limit.verdict]
    )
    answer = await desk.interrupt(title, body, choices)
    if answer == "y":
        desk.driver.seat.credits_allowed.add(advisor.account)
    if limit and answer == "g":
        memory.accepted[name] = limit.left
    return answer


def _alternatives(advice: Advice, prompt: str) -> list[Choice]:
    limit, lighter = advice.own.limit, advice.fallback
    some_left = bool(limit and limit.left)
    offers = (
        (lighter is not None, Choice("l", f"send on {lighter}")),
        (some_left and not is_split(prompt), Choice("s", "split: draft the first step alone")),
        (
            limit is not None and (limit.kind == "conversation" or (some_left and advice.place.context > 60_000)),
            Choice("h", "hand off to a fresh, smaller conversation"),
        ),
    )
    return [choice for offered, choice in offers if offered]


def _name(account: str, model: str, limit: Limit) -> str:
    """Of a limit in one window, so that a choice to go on lapses with it."""
    bar = limit.need.stock.bar if limit.need else None
    window = f"{bar.id} {round((bar.resets_at or 0) / 600)}" if bar else ""
    return f"{account} {models.key_of(model)} {limit.kind} {window}"
