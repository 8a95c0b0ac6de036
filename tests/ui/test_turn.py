"""Stories of reading the live turn."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from agytui.agy.stream import Stream
from agytui.conversations.database import signature
from agytui.conversations.model import Conversation, Prompt, Reply, Status
from agytui.conversations.reader import Reader
from agytui.ledger.store import open_ledger
from agytui.paths import private_dir
from agytui.supervisor.events import Driving, Streamed
from agytui.supervisor.view import view_of
from agytui.text import clean, hide
from agytui.ui.scene import Scene
from agytui.ui.theme import DARK, text_styles
from agytui.ui.turn.pane import TurnPane
from agytui.ui.turn.pieces import pieces
from agytui.ui.turn.prose import Prose
from agytui.ui.turn.sheet import CACHED_BLOCKS
from agytui.ui.turn.viewport import Viewport
from tests.rig.home import PROGRAM
from tests.rig.rows import Builder, usage
from tests.rig.screen import dashboard
from tests.rig.terminal import Terminal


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


async def test_a_key_between_an_event_and_its_frame_acts_on_what_is_drawn(home, recorded):
    viewed = view_of(Reader(str(home.add(recorded["fix"].path, root=home.path))).read())
    async with dashboard() as screen:
        pane, scene = screen.app.query_one(TurnPane), screen.app.scene
        scene.take(viewed)
        pane.action_move(-1)
        pane.redraw()
        pane.action_move(-1)
        scene.take(view_of(Conversation("other", "other.db")))
        pane.action_move(-1)
        await screen.until(lambda: not pane.sheet.steps)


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


_LINES = ["", "", "Words **here**", "- item", "  more", "9. nine", "10. ten", "```py", "```", "# Head", "> said"]


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from([*_LINES, "\n".join("x" * 39)]), max_size=14), st.integers(1, 9))
def test_a_growing_reply_is_drawn_as_it_would_be_whole(lines, pace):
    console, text = Console(theme=text_styles(DARK)), "\n".join(lines)
    growing = Prose(console, dark=True)
    for end in range(0, len(text) + pace, pace):
        so_far = text[:end] + " ▍" * (end < len(text))
        assert growing.render(so_far, 40) == Prose(console, dark=True).render(so_far, 40)


def test_a_long_list_is_drawn_in_pieces_with_no_gaps():
    items = [f"- item {number}" for number in range(30)], [f"{number}. item" for number in range(1, 31)]
    for lines, parts in zip(items, (30, 4), strict=True):
        drawn = Prose(Console(), dark=True).render("\n".join(lines), 40)
        assert [strip.text.strip() for strip in drawn] == [line.replace("-", "•").replace(".", "") for line in lines]
        assert len(list(pieces("\n".join(lines)))) == parts


@settings(derandomize=True, database=None)
@given(st.lists(st.text("key-1\r\n\x1b ", max_size=4) | st.sampled_from(["key", "-1", "key-", "y-1"]), max_size=12))
def test_deltas_are_cleaned_as_their_whole_would_be(deltas):
    hide("key-1")
    stream = Stream()
    for count, delta in enumerate(deltas, 1):
        stream.say(delta, delta)
        assert stream.steps[-1].text == stream.steps[-1].thinking == clean("".join(deltas[:count]))


def test_the_scene_drops_a_streamed_turn_that_another_replaces():
    stored = tuple(Prompt(index, Status.DONE, 0, None, f"stored {index}") for index in range(4))
    scene = Scene(driving=Driving(phase="working"))
    scene.take(view_of(Conversation("a", "a.db", steps=stored)))
    for path, after, text in (("a.db", 3, "one"), ("a.db", 3, "one two"), ("a.db", 0, "three"), ("b.db", 3, "")):
        scene.take(Streamed(path, after, (Reply(0, Status.GENERATING, 0, None, text),)))
        assert scene.steps == [*stored, *[Reply(4, Status.GENERATING, 0, None, text)] * bool(text)]


async def test_repainting_in_parts_leaves_the_screen_as_a_full_repaint_would(home):
    built = Builder(home.root / "a.db")
    built.prompt()
    with Terminal(PROGRAM) as terminal:
        await terminal.shows("Go.")
        for number in range(20):
            text = "".join(f"完成 {line} of w{number}.\n\n" for line in range(number % 3 + 1))
            built.reply(usage(1), text, used=20_000 + number * 10_000)
            await terminal.shows(f"w{number}.")
        built.close()
        await terminal.shows("210K of 256K", "idle")
        in_parts = [line[38:] for line in terminal.text.split("\n")[1:-1]]
        terminal.press("?")
        await terminal.shows("esc close")
        terminal.press("\x1b")
        await terminal.until(lambda: [line[38:] for line in terminal.text.split("\n")[1:-1]] == in_parts, 10)


async def test_the_ledger_gets_the_calls_of_the_conversation_on_the_screen(home):
    built = Builder(home.root / "a.db")
    built.prompt()
    built.reply(usage(100), "First.")

    def stored(query):
        with open_ledger() as db:
            return db.execute(query).fetchone()[0]

    async with dashboard() as screen:
        await screen.until(lambda: stored("SELECT sum(input) FROM calls") == 100)
        built.reply(usage(20), "Second.")
        await screen.until(lambda: stored("SELECT sum(input) FROM calls") == 120)
        await screen.until(lambda: stored("SELECT signature FROM files") == signature(str(built.path)).text)
