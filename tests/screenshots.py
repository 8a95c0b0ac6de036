"""Makes screenshots/ from the demo: uv run python -m tests.screenshots"""

import asyncio
import os
import re

from agytui.demo.sandbox import playing_demo
from tests.rig.screen import dashboard
from tests.rig.shared import PROJECT

FOLDER = PROJECT / "screenshots"
# Each with the keys that open it and some text that it then shows.
SCREENS = (
    ("trip", ["T"], "r restore files"),
    ("checkpoints", ["c", "down", "down"], "before: Add 20% tax"),
    ("restore", ["c", "down", "enter"], "y go ahead"),
    ("handoff", ["h"], "word for word"),
    ("regrounding", ["R"], "Re-grounding note"),
    ("history", ["slash", *"pricing"], "pricing"),
    ("insight", ["I", "1"], "By model"),
    ("insight-quota", ["I", "2"], "Gemini 5h"),
    ("insight-turns", ["I", "3"], "Add 20% tax"),
    ("insight-waste", ["I", "4"], "ache miss"),
    ("budgets", ["b"], "eserve"),
    ("accounts", ["A"], "rename"),
    ("settings", ["comma"], "colour_blind"),
    ("doctor", ["exclamation_mark"], "eyring"),
    ("palette", ["colon"], "Type a prompt"),
    ("help", ["question_mark"], "Type a prompt"),
)


def save(screen, name):
    svg = screen.app.export_screenshot(title="agytui", simplify=True)
    # The web font comes from another site, which a picture in a README cannot load anyway.
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code, monospace", "DejaVu Sans Mono, Menlo, Consolas, monospace")
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    assert str(PROJECT) not in svg, name
    (FOLDER / f"{name}.svg").write_text(re.sub(r"terminal-\d+", "terminal", svg), encoding="utf-8")


async def both_themes(screen, name):
    for suffix in ("", "-light"):
        screen.app.clear_notifications()
        await screen.pilot.pause(0.2)
        save(screen, name + suffix)
        screen.app.action_look("theme")


async def back_home(screen):
    while len(screen.app.screen_stack) > 1:
        await screen.press("escape")
        await screen.pilot.pause(0.2)


async def main(workspace):
    async with dashboard(workspace=workspace, demo=True) as screen:
        await screen.shows("compacting 0:02", seconds=90)
        save(screen, "compacting")
        await screen.shows("both tests pass", "idle", seconds=90)
        await both_themes(screen, "dashboard")
        await screen.pilot.resize_terminal(80, 24)
        await both_themes(screen, "small")
        await screen.pilot.resize_terminal(120, 40)
        await screen.shows("r restore files", seconds=90)
        await back_home(screen)
        await screen.shows("idle")
        for suffix in ("", "-light"):
            for name, keys, shown in SCREENS:
                for key in keys:
                    await screen.press(key)
                    await screen.pilot.pause(1 if key == keys[0] else 0.3)
                await screen.shows(shown)
                save(screen, name + suffix)
                await back_home(screen)
            screen.app.action_look("theme")
        await screen.press("i", *"Why does the discount test fail only sometimes?")
        await screen.shows("→")
        await both_themes(screen, "prompt")
        screen.app.desk.box.clear()
    os.environ["NO_COLOR"] = "1"
    async with dashboard((80, 24), workspace, demo=True) as screen:
        await screen.shows("Check the catalog")
        await screen.pilot.pause(1)
        await back_home(screen)
        save(screen, "small-no-colour")


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    for old in FOLDER.glob("*.svg"):
        old.unlink()
    with playing_demo() as folder:
        asyncio.run(main(folder))
