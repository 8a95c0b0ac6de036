"""Keys that arrive together, as they do over a slow link or from a key that is held."""

import pytest
from textual.events import Key

from agytui.agy.hook_file import has_hook
from agytui.ui.bursts import run_in_order
from tests.rig.home import PROGRAM
from tests.rig.screen import dashboard
from tests.rig.terminal import Terminal


def burst(screen, *keys):
    for key in keys:
        screen.app.post_message(Key(key, None))


async def test_keys_typed_while_it_starts_are_taken():
    with Terminal(PROGRAM) as terminal:
        terminal.press("iEarly words")
        await terminal.shows("▌ Early words", "enter send")


@pytest.mark.parametrize(
    ("key", "shown", "closing"),
    [("e", "esc close", "escape"), ("w", "enter done", "enter"), ("I", "Period", "escape")],
)
async def test_a_doubled_key_closes_one_screen_and_does_nothing_else(key, shown, closing):
    async with dashboard() as screen:
        await screen.press(key)
        await screen.shows(shown)
        burst(screen, closing, closing)
        await screen.hides(shown)
        await screen.press("question_mark")
        await screen.shows("Type a prompt")
        assert len(screen.app.screen_stack) == 2


async def test_a_doubled_yes_does_not_answer_the_next_question(agy):
    async with dashboard() as screen:
        await screen.press("C")
        await screen.shows("Add our status line")
        burst(screen, "y", "y")
        await screen.shows("Add our hook")
        assert not has_hook(agy.main.gemini_dir)


@pytest.mark.parametrize(("key", "shown"), [("slash", "Search everything"), ("w", "enter done")])
async def test_backspace_keeps_its_place_among_the_letters(key, shown):
    async with dashboard() as screen:
        await screen.press(key)
        await screen.shows(shown)
        burst(screen, *"shx", "backspace", *"op")
        await screen.until(lambda: screen.app.focused.value.endswith("shop"))


async def test_a_held_key_shows_its_refusal_once():
    async with dashboard() as screen:
        await screen.press("x", "x", "x", "n")
        await screen.shows("There is no other conversation.")
        assert screen.text.count("No turn of ours") == 1


async def test_the_palette_takes_doubled_keys():
    async with dashboard() as screen:
        burst(screen, "ctrl+p", "pagedown", "escape", "escape", "ctrl+p")
        await screen.press("escape")
        await screen.until(lambda: len(screen.app.screen_stack) == 1)
        await screen.press("ctrl+p", *"theme")
        await screen.until(lambda: "Light or dark" in screen.text and "Cancel the turn" not in screen.text)
        burst(screen, "enter", "enter")
        await screen.until(lambda: len(screen.app.screen_stack) == 1)
        await screen.press("question_mark")
        await screen.shows("Type a prompt")
        assert not screen.app.current_theme.dark


@pytest.mark.parametrize("key", ["plus", "ctrl+p"])
async def test_paging_through_a_list_that_has_no_room(key):
    async with dashboard((4, 2)) as screen:
        await screen.press(key)
        await screen.until(lambda: screen.app.screen.query("OptionList"))
        await screen.press("down", "pagedown", "ctrl+d", "escape")
        await screen.until(lambda: len(screen.app.screen_stack) == 1)


async def test_a_key_for_a_search_box_that_a_dialog_has_since_covered_does_nothing():
    async with dashboard() as screen:
        await screen.press("slash")
        await screen.shows("Search everything")
        box = screen.app.focused
        await screen.press("f1")
        await screen.until(lambda: screen.app.screen is not box.screen)
        await run_in_order(box, Key("down", None))
        await screen.press("escape")
        await screen.shows("Search everything")
