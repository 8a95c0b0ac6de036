"""Stories of reading the live turn."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agytui.paths import private_dir
from agytui.ui.turn.pane import TurnPane
from agytui.ui.turn.pieces import pieces
from agytui.ui.turn.sheet import CACHED_BLOCKS
from agytui.ui.turn.viewport import Viewport
from tests.rig.rows import Builder, usage
from tests.rig.screen import dashboard


@pytest.fixture(autouse=True)
def welcomed(home):
    (private_dir() / "welcomed").touch()


async def test_cards_unfold_and_copy(home, recorded):
    home.add(recorded["fix"].path)
    async with dashboard() as screen:
        await screen.shows("▸ thought · 900 tokens", "+1 −1", "exit 1", "AssertionError", "exit 0", "Fixed total.")
        assert "Look at the cart first." not in screen.text
        await screen.press(*["up"] * 12, "down", "enter")
        await screen.shows("│ Look at the cart first.")
        await screen.press("down", "enter", "y")
        await screen.shows("│ def total(items")
        assert "\ndef total(items" in screen.app.clipboard
        await screen.pilot.click(TurnPane, offset=(5, 2))
        await screen.hides("Look at the cart first.")


async def test_dragging_selects_text(home):
    built = Builder(home.root / "a.db")
    built.reply(usage(1), "完成 alpha beta\n\ngamma delta")
    built.close()
    async with dashboard() as screen:
        await screen.shows("gamma delta")
        await screen.pilot.mouse_down(TurnPane, offset=(7, 1))
        await screen.pilot.hover(TurnPane, offset=(6, 3))
        await screen.pilot.mouse_up(TurnPane, offset=(6, 3))
        await screen.press("y")
        assert screen.app.clipboard == "alpha beta\n\ngamma"


async def test_bracket_keys_open_a_summary(home, recorded):
    home.add(recorded["long"].path)
    async with dashboard((80, 24)) as screen:
        await screen.shows("Read them all.")
        await screen.press("left_square_bracket")
        await screen.shows("▌Read some catalog files.")


async def test_it_holds_still_when_scrolled_up(home):
    built = Builder(home.root / "a.db")
    for number in range(3000):
        built.reply(usage(1), f"Reply number {number}.")
    async with dashboard() as screen:
        await screen.shows("number 2999.")
        await screen.press(*["pageup"] * 10)
        await screen.shows("paused", "number 2740.")
        built.reply(usage(1), "The newest.", used=77_000)
        await screen.shows("77K of 256K")
        await screen.pilot.resize_terminal(100, 40)
        await screen.shows("number 2740.")
        assert "The newest." not in screen.text
        await screen.press("end")
        await screen.shows("The newest.")
        await screen.press("home")
        await screen.shows("number 0.")
        assert len(screen.app.screen.query_one(TurnPane).sheet._cache) <= CACHED_BLOCKS

        built.db.executescript("DELETE FROM steps WHERE idx > 1; UPDATE trajectory_meta SET trajectory_id = 'second'")
        await screen.hides("number 2.")


async def test_a_tiny_terminal_does_not_crash(home, recorded):
    home.add(recorded["fix"].path)
    async with dashboard((20, 5)) as screen:
        await screen.until(lambda: screen.app.scene.viewed)
        await screen.press("up", "enter", "pageup", "down", "y", "e", "escape", "question_mark", "escape", "end")
        await screen.pilot.resize_terminal(80, 24)
        await screen.shows("Wrote the notes.")


def test_markdown_is_cut_only_between_blocks():
    text = "One.\n\n- a\n\n  more of a\n\n```py\nx\n\ny\n```\nTwo.\n\n````\n```\nopen"
    assert [(piece.text.strip(), piece.language) for piece in pieces(text)] == [
        ("One.", None),
        ("- a\n\n  more of a", None),
        ("x\n\ny", "py"),
        ("Two.", None),
        ("```\nopen", ""),
    ]


@settings(derandomize=True, database=None)
@given(st.lists(st.integers(0, 9), max_size=12), st.integers(1, 8), st.lists(st.integers(-20, 20), max_size=6))
def test_the_viewport_scrolls_like_a_flat_list(heights, height, moves):
    flat = [(block, line) for block, size in enumerate(heights) for line in range(size)]
    view = Viewport(lambda: len(heights), heights.__getitem__)
    top = end = max(0, len(flat) - height)
    for move in moves:
        view.scroll(move, height)
        top = max(0, min(end, top + move))
        assert (view.places(height), view.top is None) == (flat[top : top + height], top == end)
