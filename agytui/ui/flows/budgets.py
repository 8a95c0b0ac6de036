"""The budgets dialog: each bucket's forecast, the shares of each kind of work, and the weekly reserve."""

import re
import time
from collections.abc import Iterator

from msgspec.structs import replace
from rich.text import Text

from agytui import formats
from agytui.accounts import wording
from agytui.config.schema import Budgets
from agytui.continuity.planning import plan_store, plan_wording, shares
from agytui.continuity.planning.outlook import Outlook
from agytui.continuity.planning.pace import Stock
from agytui.errors import Problem
from agytui.ui.dialogs import Choice, Dialog, Question
from agytui.ui.flows.desk import Desk
from agytui.ui.keymap import Keymap
from agytui.ui.lines import level

_NO_READING = "There is no quota reading to divide. On the dashboard, {connect} connects agy's status line for one."
_RESERVES = (0.1, 0.2, 0.3)
_LABEL, _LEFT = 12, 5
_CELLS = {"reasoning": 11, "fast": 9, "background": 12}


class _Budgets(Dialog):
    LEAVING = "close"  # each key has taken effect already


async def show(desk: Desk) -> None:
    while True:
        account = desk.driver.seat.account()
        known = await desk.advisor.refresh(account, usage=True)
        body = _body(known, desk.scene.keys, time.time())
        answer = await desk.ask(_Budgets(f"Budgets · {account.name}", body, _choices(known)))
        chosen = plan_store.chosen_budgets()
        if answer == "f":
            plan_store.forget_journal()
            desk.tell("Routing has forgotten your choices and how turns ended.")
        elif answer == "r":
            reserve = next((step for step in _RESERVES if step > chosen.weekly_reserve), 0)
            plan_store.choose_budgets(replace(chosen, weekly_reserve=reserve))
        else:
            new = await _typed(desk, chosen) if answer == "e" else shares.SENSIBLE if answer == "s" else Budgets()
            plan_store.choose_budgets(replace(new, weekly_reserve=chosen.weekly_reserve))


def _choices(known: Outlook) -> list[Choice]:
    configured, are_set = known.config.budgets, shares.has_shares(known.budgets)
    free = not shares.has_shares(configured)
    offers = (
        (free and not are_set, Choice("s", "set sensible shares")),
        (free and are_set, Choice("e", "edit")),
        (free and are_set, Choice("o", "shares off")),
        (not configured.weekly_reserve, Choice("r", "reserve")),
        (bool(known.journal), Choice("f", "forget habits")),
    )
    return [choice for offered, choice in offers if offered]


async def _typed(desk: Desk, chosen: Budgets) -> Budgets:
    now = " ".join(str(round(share * 100)) for share in shares.shares(chosen).values())
    typed = await desk.ask(Question("Shares", "Percent for reasoning, fast and background work:", now))
    parts = re.split(r"[\s,/%]+", typed.strip(" %"))
    numbers = [int(part) for part in parts if re.fullmatch("[0-9]{1,2}", part)]
    if len(numbers) != len(parts) or len(parts) != len(shares.WORKS) or sum(numbers) != 100 or not all(numbers):
        raise Problem("Shares are three whole numbers above 0 that add up to 100, such as 50 35 15.")
    return Budgets(*(number / 100 for number in numbers))


def _body(known: Outlook, keys: Keymap, now: float) -> Iterator[Text]:
    given, held = shares.shares(known.budgets), known.budgets.weekly_reserve
    said = " · ".join(f"{work} {formats.percent(share)}" for work, share in given.items())
    yield _setting("Shares", said or "not set, so none applies", shares.has_shares(known.config.budgets))
    yield _setting(
        "Reserve",
        f"{formats.percent(held)} of each week" if held else "none",
        bool(known.config.budgets.weekly_reserve),
    )
    yield Text()
    if not known.stocks:
        yield Text(keys.fill(_NO_READING), "muted")
        return
    heads = "".join(work.rjust(_CELLS[work]) for work in shares.WORKS)
    yield Text(f"{'':{_LABEL}}{'left':>{_LEFT}}{heads}  pace", "bold")
    for stock in known.stocks:
        yield _row(stock, known, now)
    yield Text()
    yield Text(
        f"Estimated percent of the bucket used{' / allowed' if given else ''} in this window. "
        "Reasoning is the deep models; background is subagents and summaries.",
        "muted",
    )
    if given:
        yield Text("Spent reasoning falls back on a fast model; the other shares borrow.", "muted")


def _setting(name: str, value: str, configured: bool) -> Text:
    return Text.assemble((name.ljust(_LABEL), "bold"), value, ("  in config.toml" if configured else "", "muted"))


def _row(stock: Stock, known: Outlook, now: float) -> Text:
    row = Text(stock.bar.label)
    row.truncate(_LABEL, overflow="ellipsis", pad=True)
    figure = "~" + formats.percent(stock.left or 0) if stock.estimated else wording.figure(stock.bar)
    row.append(figure.rjust(_LEFT), "muted" if stock.left is None else level(1 - stock.left))
    works = known.works_in(stock)
    given, open_to_all = shares.shares(known.budgets, works), 1 - shares.reserve(stock, known.budgets)
    for work in shares.WORKS:
        used, allowed = stock.used.get(work, 0), given.get(work, 0) * open_to_all
        if stock.left is None or work not in works:
            row.append("–".rjust(_CELLS[work]), "muted")
        elif given:
            cell = f"{formats.percent(used).removesuffix('%')} / {formats.percent(allowed)}"
            row.append(cell.rjust(_CELLS[work]), level(used / allowed if allowed else 1))
        else:
            row.append(formats.percent(used).rjust(_CELLS[work]))
    if stock.pace:
        row.append(
            f"  {plan_wording.burn(stock)} · {plan_wording.run_out(stock, now)}",
            "warn" if stock.pace.out_at else "muted",
        )
    return row
