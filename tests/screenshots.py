"""Makes screenshots/ from the demo: uv run python -m tests.screenshots"""

import asyncio
import os
import re

from agytui.demo.sandbox import playing_demo
from tests.rig.screen import dashboard
from tests.rig.shared import PROJECT

FOLDER = PROJECT / "screenshots"


def save(screen, name):
    svg = screen.app.export_screenshot(title="agytui", simplify=True)
    # The web font comes from another site, which a picture in a README cannot load anyway.
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code, monospace", "DejaVu Sans Mono, Menlo, Consolas, monospace")
    (FOLDER / f"{name}.svg").write_text(re.sub(r"terminal-\d+", "terminal", svg), encoding="utf-8")


async def both_themes(screen, name):
    for suffix in ("", "-light"):
        await screen.pilot.pause()
        save(screen, name + suffix)
        screen.app.action_toggle_theme()


async def main():
    async with dashboard(demo=True) as screen:
        await screen.shows("compacting 0:03", seconds=60)
        save(screen, "compacting")
        await screen.shows("both tests pass", "idle", seconds=60)
        await both_themes(screen, "dashboard")
        await screen.press("left_square_bracket")
        save(screen, "summary")
        await screen.press("end", "question_mark")
        await screen.shows("This help")
        save(screen, "help")
        await screen.press("escape")
        await screen.pilot.resize_terminal(80, 24)
        await both_themes(screen, "small")
    os.environ["NO_COLOR"] = "1"
    async with dashboard((80, 24), demo=True) as screen:
        await screen.shows("both tests pass")
        save(screen, "small-no-colour")


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    for old in FOLDER.glob("*.svg"):
        old.unlink()
    with playing_demo():
        asyncio.run(main())
