"""The privacy key, for screen sharing."""

import pytest
from rich.text import Text

from agytui.ui.dialogs import Dialog
from agytui.ui.privacy import names_in, private_spans
from tests.rig.rows import Builder, usage
from tests.rig.screen import dashboard

NAMES = names_in(frozenset({"zorabel@example.com"}), frozenset({"/srv/Hush Works/quokka"}))


def hidden(line):
    return [line[start:end] for start, end in private_spans(line, NAMES, False)]


@pytest.mark.parametrize(
    "word",
    [
        *("a@b.org", "~/src/x", "/etc", r"C:\Users\x", "cart.py", "`a/b`,", "项目/文件", "first.la…", "…/rest"),
        *("zorabel", "zor…", "zorab", "Quokka:", "Works"),
    ],
)
def test_private_words(word):
    assert hidden(f"│see {word} now│") == [word]


def test_figures_and_keys_stay():
    assert hidden("208K of 256K · 9.8K · 3/4 · ~41%/day · Gemini 3.5 · e.g. / history @ file Ask agy… ██░░ 61%") == []


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
async def test_the_key_hides_panes_dialogs_toasts_and_folded_text(home, size):
    built = Builder(home.root / "a.db")
    built.prompt("Mail zorabel@example.com")
    built.reply(usage(1), "See /srv/" + "quokka" * 30 + " next.")
    built.close()
    home.statusline({"email": "zorabel.with.a.very.long.name@example.com", "quota": {}})
    async with dashboard(size) as screen:
        await screen.shows("zorabel@example.com", "quokka", "next.")
        screen.app.notify("Saved /srv/quokka/notes", timeout=60)
        await screen.press("P")
        await screen.shows("Saved •••", "Mail •••", "next.")
        screen.app.push_screen(Dialog("For zorabel@example.com", [Text("in /srv/" + "quokka" * 30)]))
        await screen.shows("For •••")
        assert not [part for part in ("zora", "okk", "example", "srv") if part in screen.text]
        await screen.press("P")
        await screen.shows("For zorabel@example.com")
        await screen.press("escape", "i", "P")
        await screen.until(lambda: screen.app.desk.box.text == "P")
        assert "zorabel" in screen.text
        await screen.press("f2")
        await screen.hides("zorabel")
