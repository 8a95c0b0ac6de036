"""Stories of the palette, help, the person's own keys, themes and the settings screen."""

import ast
import gc
import itertools
import re
from functools import partial
from pathlib import Path

import pytest
from rich.text import Text
from textual.binding import Binding
from textual.color import Color, rgb_to_lab
from textual.screen import ModalScreen, Screen
from textual.widgets import Input

from agytui import ui
from agytui.accounts import manage
from agytui.accounts.pool import load_pool
from agytui.accounts.proxy import check_proxy
from agytui.config.loading import load_config
from agytui.config.schema import Display
from agytui.continuity.checkpoints.saving import take
from agytui.paths import config_path
from agytui.ui.bindings import KEYS
from agytui.ui.dialogs import Choice, Dialog
from agytui.ui.keymap import remappable
from agytui.ui.theme import theme_for
from tests.rig.outside import configure
from tests.rig.screen import dashboard

pytestmark = pytest.mark.usefixtures("quick_and_alone")


async def click_on(screen, text, times=1):
    row, line = next((row, line) for row, line in enumerate(screen.text.splitlines()) if text in line)
    await screen.pilot.click(offset=(line.index(text), row), times=times)


async def test_the_palette_has_every_action_runs_one_and_says_why_not(home):
    manage.add("[red]work", "personal")
    async with dashboard() as screen:
        await screen.press("ctrl+p")
        await screen.shows("Cancel the turn", "No turn of ours is running.")
        offered = {option.hit.text for option in screen.app.screen.query_one("CommandList").options}
        described = {binding.description for binding in KEYS if binding.id and binding.id != "palette"}
        assert offered >= {*described, "Switch to account [red]work", "Next compaction"}
        await screen.press(*"theme")
        await screen.until(lambda: "Light or dark" in screen.text and "Cancel the turn" not in screen.text)
        await screen.press("enter")
        await screen.until(lambda: not screen.app.current_theme.dark)
        await screen.press("x")
        await screen.shows("No turn of ours is running.")


@pytest.mark.parametrize("kind", [Screen, ModalScreen])
async def test_help_lists_the_keys_of_the_open_screen(kind):
    class OtherScreen(kind):
        BINDINGS = [Binding("f6", "sort", "Sort the rows")]

        def compose(self):
            yield Input()

    async with dashboard() as screen:
        await screen.press("question_mark")
        await screen.shows("Live turn", "Cancel the turn · No turn of ours is running.")
        await screen.press("G")
        await screen.shows("marks an estimate")
        await screen.press("escape")
        await screen.app.push_screen(OtherScreen())
        await screen.press("question_mark", "f1")
        await screen.shows("Other", "f6", "Sort the rows", "Privacy")
        assert "Cancel the turn" not in screen.text
        await screen.press("escape")
        assert screen.app.screen.query_one(Input).value == "?"


async def test_help_keys_and_privacy_on_history_insight_and_checkpoints(home):
    (workspace := home.path / "quokka").mkdir()
    (workspace / "notes.txt").write_text("one")
    take(workspace, "by hand")
    configure('keys.history_sort = "o"')
    async with dashboard(workspace=workspace) as screen:
        await screen.until(lambda: screen.app.desk)
        for key, said in (
            ("slash", r"\bo +Sort by the next column"),
            ("I", "Quota over time"),
            ("c", "enter +Restore"),
        ):
            await screen.press(key)
            await screen.until(lambda: len(screen.app.screen_stack) == 2)
            await screen.press("f1")
            await screen.until(lambda said=said: re.search(said, screen.text))
            await screen.press("f2")
            await screen.hides("quokka")
            await screen.press("f2", "escape", "escape")
            await screen.until(lambda: len(screen.app.screen_stack) == 1)


async def test_a_dashboard_key_on_another_screen_says_where_it_works():
    async with dashboard() as screen:
        await screen.app.push_screen(Screen())
        await screen.press("m")
        await screen.shows("That key works on the dashboard")


async def test_keys_and_theme_reload_live_and_a_mistake_keeps_the_last_good(home):
    async with dashboard() as screen:
        configure('display.theme = "light"\n[keys]\nevents = "E"\ndemo = "ctrl+g"')
        await screen.shows("ctrl+g play the demo")
        assert not screen.app.current_theme.dark
        for broken, said in (
            ('display.theme = "lihgt"', "must be one of"),
            ('display.theme = "light"\nkeys.events = "q"', "is taken by"),
        ):
            configure(broken)
            await screen.until(lambda said=said: any(said in it.text for it in screen.app.scene.notices))
            await screen.shows("mistake in settings")
            assert str(config_path()) in screen.app.scene.notices[-1].text
            assert screen.app.scene.keys["events"] == "E" and not screen.app.current_theme.dark
        await screen.press("e")
        assert len(screen.app.screen_stack) == 1
        await screen.press("E")
        await screen.shows("esc close")
        await screen.press("escape")
        configure("")
        await screen.hides("mistake in settings")
        assert screen.app.scene.keys["events"] == "e" and screen.app.current_theme.dark


async def test_hints_and_messages_name_the_persons_own_keys():
    configure(
        '[keys]\nprompt = "o"\ndemo = "f3"\nconnect = "f4"\nrefresh = "f5"\nquit = "f6"\n'
        'insight_longer = "f7"\nwaste_ignore = "f8"'
    )
    async with dashboard() as screen:
        await screen.shows("o type a prompt here", "f4 connect the status line", "f5 let agytui ask", "f6 quit")
        assert "D play" not in screen.text
        await screen.press("x")
        await screen.shows("f6 quits")
        await screen.press("b")
        await screen.shows("f4 connects")
        await screen.press("escape", "I")
        await screen.shows("f7 goes to a longer")
        await screen.press("4")
        await screen.shows("No waste was found in this period. f7 goes", "f8 ignore folders")


def test_no_text_names_a_default_key_and_each_placeholder_is_an_action():
    named = re.compile(r"(?:^ ?|[.;·(] ?|that |with )(?:[b-zB-HJ-Z\[\]]|a(?= opens| agy))(?:\)| [a-z]{2,})")
    fixed = ("A restore was interrupted", "K bytes", "M bytes")  # a dialog's own keys cannot be changed
    for path in Path(ui.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in set(nodes) - docstrings:
            if isinstance(node, ast.Constant) and isinstance(text := node.value, str) and not text.startswith(fixed):
                assert not named.search(text), (path.name, text)
                assert set(re.findall(r"\{([a-z_]+)\}", text)) <= set(remappable()), (path.name, text)


async def test_the_account_menu_sets_checks_and_clears_a_proxy(agy, keyring, receiver, monkeypatch):
    monkeypatch.setattr("agytui.ui.flows.accounts.check_proxy", partial(check_proxy, url=f"{receiver.url}/check"))
    monkeypatch.setattr(receiver.RequestHandlerClass, "do_GET", receiver.RequestHandlerClass.do_POST, raising=False)
    address = f"http://me@127.0.0.1:{receiver.server_port}"

    async def enter(*keys):
        await screen.press("A")
        await screen.shows("v go via a proxy")
        await screen.press("v")
        await screen.shows("without the password")
        await screen.press(*keys, "enter")

    async with dashboard() as screen:
        await enter(*"socks5://x")
        await screen.shows("A proxy looks like")
        await enter(*address)
        await screen.shows("Proxy password")
        await screen.press(*"PLANTED")
        assert "PLANTED" not in screen.text
        await screen.press("enter")
        await screen.shows("The proxy works.")
        assert (agy.main.proxy, list(keyring.values())) == (address, ["PLANTED"])
        assert receiver.taken == [(f"{receiver.url}/check", b"")]
        await enter("backspace")
        await screen.until(lambda: not agy.main.proxy)
        assert not keyring


async def test_theme_and_privacy_are_remembered_without_touching_the_file(home, monkeypatch):
    async with dashboard() as screen:
        await screen.press("t", "ctrl+b", "P")
    assert not config_path().exists()
    async with dashboard() as screen:
        assert screen.app.theme == "agytui-light-safe" and "PRIVATE" in screen.text
    monkeypatch.setenv("AGYTUI_DISPLAY_THEME", "dark")
    async with dashboard() as screen:
        assert screen.app.theme == "agytui-dark-safe"


# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
EYES = {
    "protanopia": ((0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)),
    "deuteranopia": ((0.367, 0.861, -0.228), (0.280, 0.673, 0.048), (-0.012, 0.043, 0.969)),
    "tritanopia": ((1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304)),
}


def linear(colour):
    return [part**2.2 for part in Color.parse(colour).normalized]


def seen(colour, eye):
    mixed = (sum(weight * part for weight, part in zip(row, linear(colour), strict=True)) for row in EYES[eye])
    return rgb_to_lab(Color(*(round(255 * min(1, max(0, part)) ** (1 / 2.2)) for part in mixed)))


@pytest.mark.parametrize("shade", ["dark", "light"])
def test_safe_colours_stay_apart_and_legible(shade):
    theme = theme_for(Display(shade, colour_blind=True))
    levels = theme.success, theme.warning, theme.error
    for eye, pair in itertools.product(EYES, itertools.combinations(levels, 2)):
        assert sum((a - b) ** 2 for a, b in zip(*(seen(it, eye) for it in pair), strict=True)) ** 0.5 > 20, (eye, pair)
    for colour in levels:
        light = [0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05 for r, g, b in map(linear, (colour, theme.background))]
        assert max(light) / min(light) >= 4.5


async def open_setting(screen, name):
    await screen.until(lambda: type(screen.app.screen).__name__ == "SettingsList" and "d default" in screen.text)
    names = [key for key, _ in screen.app.screen._rows]
    screen.app.screen.query_one("OptionList").highlighted = names.index(name)
    await screen.press("enter")


async def test_the_settings_screen_saves_each_kind_and_keeps_comments(home):
    configure("# my notes\n[notifications]\nquota_low_at = 0.1  # early\n")
    async with dashboard((80, 24)) as screen:
        await screen.press("comma")
        await screen.shows("display theme", "The colours.")
        await screen.press("j", "k", "enter")
        await screen.until(lambda: not screen.app.current_theme.dark)
        await open_setting(screen, "notifications.quota_low_at")
        await screen.shows("It is a share")
        await screen.press(*"25", "enter")
        await screen.shows("✗ notifications.quota_low_at must be")
        await screen.press(*"25%", "enter")
        await open_setting(screen, "notifications.events")
        await screen.shows("✓ turn_finished")
        await screen.press("enter")
        await screen.until(lambda: "✓ quota_low" in screen.text and "✓ breaker_tripped" not in screen.text)
        await screen.press("escape")
        await open_setting(screen, "keys")
        await screen.shows("Type a prompt")
        await screen.press("enter")
        await screen.shows("Leave it empty")
        await screen.press("o", "enter")
        await screen.until(lambda: screen.app.scene.keys["prompt"] == "o" and "Cancel the turn" in screen.text)
        await screen.press("escape")
        await screen.shows("d default")
        config = load_config()
        assert (config.display.theme, config.keys, len(config.notifications.events)) == ("light", {"prompt": "o"}, 5)
        await screen.press("g", "d")
        await screen.until(lambda: screen.app.current_theme.dark)
    assert config_path().read_text().startswith('# my notes\n[notifications]\nquota_low_at = "25%"  # early\n')


async def test_the_mouse_presses_hints_and_switches_account(agy):
    work = agy.add("work")
    async with dashboard() as screen:
        await screen.shows("2 work")
        await click_on(screen, "? help")
        await screen.shows("esc close")
        await click_on(screen, "esc close")
        await screen.hides("esc close")
        await click_on(screen, "2 work", times=2)
        await screen.until(lambda: load_pool().active == work.id)
        await screen.press("A")
        await screen.shows("+ add another")
        await click_on(screen, "+ add another")
        await screen.shows("Personal Google sign-in", "Gemini API key")


async def test_the_accounts_pane_has_its_own_hints_and_its_menu_takes_the_cursor(agy):
    agy.add("work")
    async with dashboard((80, 24)) as screen:
        await screen.shows("2 work")
        await screen.press("tab", "j")
        await screen.shows("enter switch  A menu  + add")
        await screen.press("A")
        await screen.shows("s sign in")
        await screen.press("j", "down", "enter")
        await screen.shows("Its new name")
        await screen.press(*"job", "enter")
        await screen.shows("2 job")


@pytest.mark.parametrize("size", [(80, 24), (60, 14), (20, 5)])
async def test_a_long_dialog_keeps_its_keys_in_view_and_scrolls_to_its_end(size):
    async with dashboard(size) as screen:
        body = [Text(f"line {number}") for number in range(100)]
        await screen.app.push_screen(Dialog("Long", body, [Choice("y", "yes")]))
        await screen.shows("line 0", "y yes")
        await screen.press("G")
        await screen.shows("line 99", "y yes")


async def test_garbage_collection_is_back_on_once_the_dashboard_is_up():
    gc.disable()
    async with dashboard():
        assert gc.isenabled()


async def test_a_terminal_of_20_by_5_does_not_crash(home, recorded):
    home.add(recorded["long"].path)
    async with dashboard((20, 5)) as screen:
        await screen.until(lambda: screen.app.scene.viewed and screen.app.desk)
        for key in ("question_mark", "ctrl+p", "comma", "e", "A", "w", "slash", "I", "exclamation_mark"):
            await screen.press(key)
            await screen.until(lambda: len(screen.app.screen_stack) > 1)
            await screen.press("down", "f2", "escape")
            await screen.until(lambda: len(screen.app.screen_stack) == 1)
        await screen.press("t", "k", "enter", "i", "a")
        for size in ((1, 1), (20, 5), (120, 40)):
            await screen.pilot.resize_terminal(*size)
        await screen.shows("Accounts")
