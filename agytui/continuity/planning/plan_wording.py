"""Forecasts and verdicts in words, the same in the dashboard and the commands."""

from agytui import formats
from agytui.accounts import wording
from agytui.continuity.planning.advice import Advice
from agytui.continuity.planning.forecast import Forecast
from agytui.continuity.planning.pace import Stock, Work
from agytui.continuity.planning.preflight import Fit, Limit, Need
from agytui.formats import DAY, HOUR

_SPENT = {
    "reasoning": "The reasoning share of {} is spent; fast work has a share of its own.",
    "fast": "The fast share of {} is spent, so this borrows from the others.",
    "background": "Subagents and summaries have spent their share of {}, and now take from the others.",
}


def tokens(range_: Forecast) -> str:
    return f"~{formats.tokens(range_.low.total)}–{formats.tokens(range_.high.total)} tokens"


def part(need: Need) -> str:
    low, high = formats.percent(need.low), formats.percent(need.high)
    if need.high > 1:
        amount = "more than all" if need.low > 1 else "up to all" if low == "<1%" else f"~{low} to all"
    elif low == high:
        amount = formats.roughly(high)
    else:
        amount = f"up to ~{high}" if low == "<1%" else f"~{low.removesuffix('%')}–{high}"
    return f"{amount} of {need.stock.bar.label}"


def likely(range_: Forecast, fit: Fit, model: str = "") -> str:
    need, opening = fit.need, f"On {model}: likely" if model else "Likely"
    if need is None:
        return f"{opening} {tokens(range_)}."
    guess = "" if need.stock.rate.learned else " (a guess, until readings show the bucket's size)"
    return f"{opening} {tokens(range_)}, {part(need)}{guess}."


def reason(advice: Advice) -> str:
    """With the words that decided the class."""
    why = advice.route.reason if advice.route else ""
    return " · ".join(filter(None, (advice.classed.why, why)))


def problem(limit: Limit, now: float) -> str:
    if limit.need is None:
        return f"The {limit.kind} budget has {formats.tokens(int(limit.left))} tokens left."
    stock = limit.need.stock
    label, back = stock.bar.label, wording.reset(stock.bar, now)
    if limit.kind == "share":
        return spent_share("reasoning", stock)
    if not limit.left:
        return f"{label} is {'down to your reserve' if limit.kind == 'reserve' else 'spent'}: {back}."
    above = " above your reserve" if limit.kind == "reserve" else ""
    return f"{label} has {formats.roughly(formats.percent(limit.left), stock.estimated)} left{above}: {back}."


def spent_share(work: Work, stock: Stock) -> str:
    return _SPENT[work].format(stock.bar.label)


def borrowings(fit: Fit) -> list[str]:
    """The spent shares that ask nothing of the person."""
    first = {work: stock for work, stock in reversed(fit.spent_shares) if work != "reasoning"}
    return [spent_share(work, stock) for work, stock in first.items()]


def burn(stock: Stock) -> str:
    if stock.pace is None:
        return ""
    seconds, unit = (HOUR, "h") if stock.bar.window == "5h" else (DAY, "day")
    amount = formats.percent(stock.pace.per_second * seconds)
    return f"{formats.roughly(amount)}/{unit}"


def run_out(stock: Stock, now: float) -> str:
    if stock.pace is None:
        return ""
    return "will last" if stock.pace.out_at is None else f"out {formats.clock(stock.pace.out_at, now)}"


def on(fit: Fit) -> str:
    """For a model that is offered instead."""
    verdict = "it should fit" if fit.verdict == "go" else "it may still not fit"
    return f"{verdict}, at {part(fit.need)}" if fit.need else "no limit is known"
