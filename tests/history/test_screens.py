"""Keyboard stories on the History and Insight screens."""

import time

import pytest

from agytui.accounts.readings import Reading, record_reading
from agytui.agy.quota import Bucket
from agytui.formats import HOUR
from agytui.paths import data_dir
from agytui.ui.pages.table import fit
from tests.history.writing import Writer, noon
from tests.rig.home import snapshot
from tests.rig.rows import sql
from tests.rig.screen import dashboard

SMALL = 80, 24


@pytest.fixture
def shop(home):
    shop = home.path / "shop"
    shop.mkdir()
    with Writer(home.root / "yesterday.db", noon(1), workspace=shop) as writer:
        writer.turn("Tidy the [bold]cart[/bold]", 9_000)
        writer.read(shop / "node_modules" / "left-pad.js", "function leftPad(text) {}\n" * 400)
        writer.turn("Rewrite the checkout", 700_000, text="折扣 is in zebra.py")
        with Writer(home.root / "helper.db", writer.now + 1, "yesterday", role="Researcher") as helper:
            helper.turn("Look around", 50_000)
        writer.summary("All gone.", 200_000)
        writer.answer(5_000)
        for number in range(30):
            writer.turn(f"Small thing {number}")
    with Writer(home.root / "older.db", noon(3), model="gemini-4-argon") as writer:
        writer.turn("The dearest of all", 5_000_000)
    with Writer(home.root / "newest.db", time.time() - 30) as writer:
        writer.turn("Say hello")
    return shop


def in_order(screen, *parts):
    places = [screen.text.find(part) for part in parts]
    return places[0] >= 0 and places == sorted(places)


def viewed(screen):
    scene = screen.app.scene
    return scene.viewed and scene.viewed.conversation.id


async def test_search_and_open_at_the_match(home, shop):
    before = snapshot(home.root)
    async with dashboard(SMALL) as screen:
        await screen.press("slash")
        await screen.until(
            lambda: in_order(screen, "Say hello", "Tidy the [bold]cart[/bold]", "└ Researcher", "dearest")
        )
        await screen.press("折", "扣")
        await screen.shows("1 of 1", "折扣 is in zebra.py", "match 1 of 1")
        await screen.press("enter")
        await screen.until(lambda: viewed(screen) == "yesterday" and "History" not in screen.text)
        await screen.shows("▌折扣 is in zebra.py")
        await screen.press("slash")
        await screen.shows("match 1 of 1")
        await screen.press(*'q"(')
        await screen.shows("No conversation matches")
    assert snapshot(home.root) == before


async def test_sort_filter_and_the_mouse(shop):
    async with dashboard() as screen:
        await screen.press("slash")
        await screen.shows("4 conversations")
        await screen.press("tab", "s")
        await screen.until(lambda: in_order(screen, "Sorted by tokens", "dearest", "Tidy", "Researcher", "Say hello"))
        await screen.pilot.click("Table", offset=(3, 1))
        await screen.until(lambda: in_order(screen, "Sorted by title", "Say hello", "dearest", "Tidy"))
        await screen.press("f")
        await screen.shows("gemini-4-argon  1")
        await screen.press("down", "down", "enter")
        await screen.shows("compacted yes", "1 of 1")
        await screen.press("c")
        await screen.shows("1 of 4")
        await screen.pilot.double_click("Table", offset=(3, 3))
        await screen.until(lambda: viewed(screen) == "older")


async def test_dropped_export_and_resume(home, shop):
    taken = home.path / "agy-yesterda.md"
    taken.write_text("mine")
    async with dashboard(SMALL) as screen:
        await screen.press("slash")
        await screen.shows("4 conversations")
        await screen.press("tab", "d")
        await screen.shows("This conversation has not")
        await screen.press("j", "d")
        await screen.shows("Files dropped · 1", "node_modules/left-pad.js", "leftPad", "All gone.")
        await screen.press("escape", "e")
        await screen.shows("A new Markdown file")
        await screen.press("enter")
        await screen.shows("exists")
        await screen.press("~", "/", "x", "enter")
        await screen.shows("Exported to ~/x")
        assert taken.read_text() == "mine" and "Rewrite the checkout" in (home.path / "x").read_text()
        await screen.press("r")
        await screen.until(lambda: screen.app.scene.is_driven and viewed(screen) == "yesterday")
        assert screen.app.scene.driving.workspace == str(shop)


async def test_the_list_follows_the_files(home, shop):
    def stored():
        return b"".join(path.read_bytes() for path in data_dir().glob("*.db"))

    async with dashboard() as screen:
        await screen.press("slash", *"zebra")
        await screen.shows("1 of 1")
        with Writer(home.root / "later.db") as writer:
            writer.turn("Another", text="A zebra again")
        await screen.shows("of 2")
        await screen.press("escape", "escape")
        (home.root / "yesterday.db").unlink()
        await screen.until(lambda: b"checkout" not in stored() and b"Tidy" not in stored())
        await screen.press("slash", "backspace")
        await screen.shows("(deleted) yesterda", "967K")


async def test_yesterdays_most_expensive_turn(shop):
    async with dashboard(SMALL) as screen:
        await screen.press("I", "3")
        await screen.until(lambda: in_order(screen, "dearest of all", "Rewrite the checkout"))
        await screen.press("left_square_bracket")
        await screen.shows("32 turns", "955K tokens", "705K input", "50K subagents", "200K compaction")
        await screen.press("enter")
        await screen.until(lambda: viewed(screen) == "yesterday" and "Insight" not in screen.text)
        await screen.until(lambda: any("▌" in line and "Rewrite the" in line for line in screen.text.splitlines()))


async def test_tokens_quota_and_waste(shop):
    now = time.time()
    for hours_ago, left, resets_in in ((9, 0.9, -5), (7, 0.2, -5), (3, 0.95, 2), (1, 0.6, 2)):
        bucket = Bucket("gemini-5h", left, now + resets_in * HOUR)
        record_reading("main", Reading(now - hours_ago * HOUR, buckets=(bucket,)))
    async with dashboard() as screen:
        await screen.press("I")
        await screen.shows("Tokens by day and kind", "█ input", "6M tokens", "gemini-4-argon", "~/shop", "█████")
        await screen.press("b", "c")
        await screen.shows("Tokens by day and model, without cache reads", "█ gemini-4-argon")
        await screen.press("2")
        await screen.shows("Gemini 5h left on main", "100%┤", "┊")
        assert any(line.split()[3:6] == ["60%", "20%", "1"] for line in screen.text.splitlines())
        await screen.press("4")
        await screen.shows("70 s waited · 200K", "node_modules/")
        await screen.press("i")
        await screen.shows("/node_modules/", "add them")
        assert not (shop / ".antigravityignore").exists()
        await screen.press("a")
        await screen.shows("Added 1 line")
        assert (shop / ".antigravityignore").read_text() == "/node_modules/\n"


async def test_without_colour_each_series_has_a_pattern(shop, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with dashboard() as screen:
        await screen.press("I", "3", "left_square_bracket")
        await screen.shows("█ input", "+ subagents", "# compaction", "####", "████")


async def test_empty_failed_and_tiny(home):
    async with dashboard(SMALL) as screen:
        for keys, said in (("I", "No tokens were spent"), ("2", "No quota readings"), ("4", "No waste was found")):
            await screen.press(keys)
            await screen.shows(said)
        await screen.press("enter", "3", "enter", "s", "escape", "slash", "enter", "tab", "r", "e", "G", "y")
        await screen.shows("No conversations yet")
        sql(data_dir() / "ledger.db", "PRAGMA user_version = 99")
        await screen.until(lambda: "newer agytui" in screen.app.screen.problem)
        await screen.hides("No conversations yet")


async def test_any_size(shop):
    async with dashboard() as screen:
        for keys, said in ((["I"], "█ input"), (["3"], "turns"), (["4"], "waited"), (["escape", "slash"], "1 of 4")):
            await screen.press(*keys)
            await screen.shows(said)
            for size in ((20, 5), (40, 12), (120, 40)):
                await screen.pilot.resize_terminal(*size)
                await screen.shows("agytui")
            await screen.shows(said)


async def test_hand_off_help_and_privacy(shop):
    async with dashboard() as screen:
        await screen.press("slash")
        await screen.shows("4 conversations", "/work/shop")
        await screen.press("tab", "P")
        await screen.hides("shop")
        await screen.press("question_mark")
        await screen.shows("What each summary dropped")
        await screen.press("escape", "j", "h")
        await screen.until(lambda: viewed(screen) == "yesterday" and screen.app.screen.is_modal)
        await screen.shows("Rewrite the checkout")


def test_a_cut_path_still_looks_like_one():
    assert fit("~/src/clients/acme/shop", 12, tail=True) == "…/acme/shop "
    assert fit("~/src/a-very-long-name", 12, tail=True) == "…/a-very-lo…"
    assert fit("购物车的折扣", 8) == "购物车… "
