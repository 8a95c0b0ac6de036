"""Routing, pre-flight and budgets at the keyboard, on the stand-in agy."""

import asyncio
import time
from types import SimpleNamespace

from agytui.accounts.pool import change_account
from agytui.accounts.readings import Reading, record_reading
from agytui.accounts.refresh import refresh_quota
from agytui.agy.quota import Bucket
from agytui.continuity.planning import plan_store, shares
from agytui.demo import standin
from agytui.paths import data_dir
from agytui.ui.flows import planning
from tests.rig.screen import dashboard

DEBUG = "Why does the checkout crash?"


async def opened(screen):
    await screen.until(lambda: screen.app.desk)
    return screen.app.desk


async def send(desk, prompt):
    if text := await planning.preflight(desk, prompt):
        await planning.record(desk, (await desk.driver.submit(text)).kind)
    return text


async def answer(screen, desk, prompt, key, *shown):
    sending = asyncio.create_task(send(desk, prompt))
    await screen.shows(*shown, "esc cancel")
    await screen.press(key)
    return await asyncio.wait_for(sending, 30)


async def one_pool(agy, tokens):
    """Gives a function that takes a reading."""
    buckets = {"gemini-5h": standin.Bucket(1, time.time() + 4 * 3600, tokens)}
    agy.script(buckets=buckets, models=["gemini-4-argon", "gemini-3.8-flash"])
    account = change_account("main", quota_refresh=True, risk_accepted=True)

    async def read():
        change_account("main", quota_refresh=True)
        await refresh_quota(account)
        change_account("main", quota_refresh=False)

    await read()
    return read


def models(agy):
    return [row["model"] for row in agy.recorded("prompt")]


async def test_a_proposal_is_shown_and_changes_nothing_until_it_is_taken(agy):
    async with dashboard((80, 24), agy.workspace) as screen:
        desk = await opened(screen)
        assert await send(desk, "Fix the typo in secret_plan.py") == "Fix the typo in secret_plan.py"
        await desk.driver.start_afresh()
        await screen.press("i", *"排查崩溃")
        await screen.shows("debugging → Argon high ^t", "“排查”", "tokens")
        await screen.press("ctrl+t")
        await screen.shows("stay on Argon")
        assert desk.box.text == "排查崩溃"
        await send(desk, desk.box.text)
    assert models(agy) == ["gemini-4-hydrogen-high", "gemini-4-argon-high"]
    assert [(s.task, s.picked, s.outcome) for s in plan_store.journal()] == [
        ("edit", False, "done"),
        ("debug", False, "done"),
    ]
    journal = data_dir() / "planning" / "journal.json"
    assert (b"secret" in journal.read_bytes(), journal.stat().st_mode & 0o077) == (False, 0)


async def test_it_learns_the_cost_then_estimates_warns_splits_and_goes_lighter(agy):
    read = await one_pool(agy, 300_000)
    async with dashboard((80, 24), agy.workspace) as screen:
        desk = await opened(screen)
        await send(desk, "Say hello.")
        await read()
        await desk.driver.start_afresh()
        await desk.driver.submit("Say hello again.")
        really = standin.read_control(agy.main.gemini_dir).buckets["gemini-5h"].remaining
        await screen.shows(f"~{really:.0%}", "~ estimated since")
        await desk.driver.start_afresh()
        prompt = "Write tests for the cart:\n1. totals\n2. discounts"
        assert await answer(screen, desk, prompt, "escape", "Gemini 5h has ~", "send on Flash") is None
        assert desk.box.text == prompt
        desk.box.clear()
        assert await answer(screen, desk, prompt, "s", "split") is None
        assert desk.box.text.startswith(f"{prompt}\n\nFor now, do only the first step (totals).")
        assert len(agy.prompts) == 2
        assert await answer(screen, desk, prompt, "l", "it should fit") == prompt
    assert (agy.prompts[2], models(agy)[2]) == (prompt, "gemini-3.8-flash-high")


async def test_an_empty_bucket_stops_and_paid_credits_are_asked_for(home, agy):
    record_reading("main", Reading(time.time(), buckets=(Bucket("gemini-5h", 0, time.time() + 3600),)))
    async with dashboard((80, 24), agy.workspace) as screen:
        desk = await opened(screen)
        assert await answer(screen, desk, DEBUG, "escape", "does not fit", "Gemini 5h is spent") is None
        home.write_settings({"useG1Credits": True})
        asking = asyncio.create_task(planning.preflight(desk, DEBUG))
        await screen.shows("paid AI credits", "y send, and allow paid credits")
        await screen.press("g", "enter", "escape")
        assert (await asking, desk.box.text, agy.prompts) == (None, DEBUG, [])


async def test_shares_apply_only_once_set_and_a_spent_one_degrades(agy):
    read = await one_pool(agy, 4_000_000)
    async with dashboard((80, 24), agy.workspace) as screen:
        desk = await opened(screen)
        await send(desk, DEBUG + "\nThe log is empty." * 12_000)  # over 1% of the bucket
        await read()
        await screen.press("b")
        await screen.shows("not set, so none applies", "Gemini 5h")
        await screen.press("s")
        await screen.shows("reasoning 50% · fast 35% · background 15%")
        await screen.press("r")
        await screen.shows("10% of each week")
        await screen.press("e")
        await screen.shows("Percent for reasoning")
        await screen.press(*"1 90 9", "enter")
        await screen.shows("reasoning 1% · fast 90%")
        await screen.press("escape")
        assert await answer(screen, desk, DEBUG, "l", "reasoning share of Gemini 5h is spent") == DEBUG
    assert models(agy) == ["gemini-4-argon-high", "gemini-3.8-flash-high"]
    assert plan_store.chosen_budgets().weekly_reserve == 0.1
    assert not list(data_dir().parent.parent.parent.rglob("config.toml"))


async def test_the_quota_pane_has_every_bucket_and_the_first_to_run_out_while_typing(agy):
    now = time.time()
    others = (Bucket("gemini-weekly", 0.9, now + 86_400), Bucket("3p-5h", 1), Bucket("3p-weekly", 1))
    buckets = (Bucket("gemini-5h", 0.4, now + 4 * 3600), *others, Bucket("gemini-argon-wtu-weekly", 1))
    record_reading("main", Reading(now, buckets=buckets))
    for name in ("home", "work", "spare"):
        agy.add(name)
    async with dashboard((80, 24), agy.workspace) as screen:
        await opened(screen)
        await screen.press("i", *"why")
        await screen.shows("debugging", "~59%/h · out", "Argon week")
        assert (screen.text.count("100%"), "will last" in screen.text) == (3, False)


def test_quota_that_went_elsewhere_is_charged_to_no_share():
    stock = SimpleNamespace(left=0.09, rate=SimpleNamespace(learned=False))
    assert shares.attribute(stock, {"fast": 0.01}) == {"fast": 0.01}
