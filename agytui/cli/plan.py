"""`agytui plan`"""

import time
from pathlib import Path

import click

from agytui import formats
from agytui.accounts.pool import Account, load_pool
from agytui.cli.output import json_option, print_json, print_table, show_progress
from agytui.cli.prompt_argument import account_option, folder_option, read_prompt
from agytui.continuity.planning import models, plan_store, plan_wording
from agytui.continuity.planning.advice import Advice
from agytui.continuity.planning.preflight import Fit
from agytui.errors import Problem
from agytui.supervisor import planner
from agytui.supervisor.driving.unattended_plan import fresh_outlook
from agytui.text import clean

_NO_MODELS = "agy has not listed this account's models yet; --list-models asks it"


@click.command("plan")
@click.argument("prompt")
@account_option
@folder_option
@click.option("--conversation", metavar="ID", help="As the next turn of this conversation.")
@click.option("--model", metavar="SLUG", help="Judge this model instead of proposing one.")
@click.option("--list-models", is_flag=True, help="First run `agy models`, and remember its answer.")
@json_option
def command(
    prompt: str,
    account: str | None,
    folder: Path | None,
    conversation: str | None,
    model: str | None,
    list_models: bool,
    as_json: bool,
) -> None:
    """Propose a model for a prompt, and say whether it fits the quota. Sends nothing.

    With - as PROMPT, it is read from standard input.
    """
    pool, text = load_pool(), read_prompt(prompt)
    chosen, earlier = pool.find(account) if account else pool.current, None
    if conversation:
        from agytui.cli.lookup import read_conversation

        earlier = read_conversation(conversation)
    if list_models:
        _list_models(chosen)
    known, offered = fresh_outlook(chosen, show_progress), plan_store.offered_models(chosen.id).models
    if model and offered and not models.find(offered, model):
        raise Problem(f"{chosen.name} has no model {model}. Choose one of: {', '.join(m.id for m in offered)}.")
    workspace = folder or Path(earlier.workspace if earlier and earlier.workspace else ".")
    advice = planner.plan(text, workspace, known, planner.place_in(earlier, chosen, model or ""))
    why = "as asked" if model else "routing is off" if not known.config.routing.enabled else _NO_MODELS
    if model:
        advice = advice._replace(route=None)
    reason = plan_wording.reason(advice) if advice.route else " · ".join(filter(None, (advice.classed.why, why)))
    if as_json:
        print_json(_as_json(advice, chosen, reason))
    else:
        _print(advice, reason)


def _list_models(account: Account) -> None:
    import asyncio

    from agytui.accounts.sign_in import models_of
    from agytui.agy.session import Option

    plan_store.remember_models(account.id, {"model": Option("model", "", asyncio.run(models_of(account)))})


def _notes(fit: Fit) -> list[str]:
    notes = [plan_wording.problem(fit.limit, time.time())] if fit.limit else []
    notes += plan_wording.borrowings(fit)
    if fit.credits:
        notes.append("It could run into paid credits.")
    return notes


def _as_json(advice: Advice, account: Account, reason: str) -> dict[str, object]:
    route, fit, range_, need = advice.route, advice.routed, advice.forecast, advice.routed.need
    return {
        "task": advice.classed.task,
        "model": route.model.slug(route.effort) if route else advice.place.model or None,
        "effort": (route.effort if route else advice.place.effort) or None,
        "reason": reason,
        "tokens": {"low": range_.low.total, "typical": range_.typical.total, "high": range_.high.total},
        "quota": need
        and {
            "bucket": need.stock.bar.id,
            "left": need.stock.left,
            "low": need.low,
            "high": need.high,
            "learned": need.stock.rate.learned,
        },
        "verdict": fit.verdict,
        "notes": _notes(fit),
        "credits": fit.credits,
        "alternatives": _alternatives(advice),
        "account": account.name,
        "turns_learned_from": range_.turns,
    }


def _alternatives(advice: Advice) -> list[str]:
    """If it may not fit, the models that it would, cheapest first."""
    if advice.routed.verdict == "go":
        return []
    fitting = [model for model, fit in advice.fits.items() if fit.verdict == "go"]
    return [model.id for model in sorted(fitting, key=lambda model: advice.fits[model].cost)]


def _print(advice: Advice, reason: str) -> None:
    route, fit, turns = advice.route, advice.routed, advice.forecast.turns
    model = f"{route.model.name} {route.effort}".strip() if route else advice.place.model or "agy's default"
    quota = "unknown, with no reading"
    if fit.need:
        left = formats.roughly(formats.percent(fit.need.stock.left or 0), fit.need.stock.estimated)
        guess = "" if fit.need.stock.rate.learned else " · a guess, until readings show the bucket's size"
        quota = f"{plan_wording.part(fit.need)}, which has {left} left{guess}"
    basis = f"your last {formats.plural(turns, 'turn')}" if turns else "public traces, with no history of yours yet"
    rows = [
        ("Task", advice.classed.name),
        ("Model", model),
        ("Why", reason),
        ("Likely", f"{plan_wording.tokens(advice.forecast)}, from {basis}"),
        ("Quota", quota),
        ("Verdict", fit.verdict),
        *(("", note) for note in _notes(fit)),
        *([("", f"It would fit on: {', '.join(others)}.")] if (others := _alternatives(advice)) else ()),
    ]
    print_table(("", ""), ((name, clean(value)) for name, value in rows), text_columns=2)
