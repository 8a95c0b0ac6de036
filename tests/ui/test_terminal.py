"""The installed program in a real pseudo-terminal, while Google's engine writes."""

import asyncio
import os

import pytest

from agytui.demo import shop
from agytui.demo.answers import Answer, read
from agytui.demo.engine import engine
from agytui.demo.model import ScriptedModel
from tests.rig.home import PROGRAM
from tests.rig.shared import needs_shared, reference
from tests.rig.terminal import Terminal


async def test_a_reply_grows_then_a_compaction_runs_and_the_gauge_drops(home):
    folder = home.path / "shop"
    shop.build_shop(folder)
    reads = iter(shop.DEPARTMENTS)
    seen = []

    with Terminal(PROGRAM) as terminal:

        async def see(*parts):
            """The model goes on only when the screen has shown this."""
            await terminal.shows(*parts)
            seen.append(parts[0])

        async def growing():
            yield "First words, "
            await see("First words, ▍", "working 0:")
            yield "and more."
            await see("First words, and more. ▍")

        async def script(request):
            if request.wants_summary:
                await see("── compacting 0:01", "agy is writing a summary", "244K of 256K")
                return Answer("<summary>The gist.</summary>")
            if len(seen) == 3:
                return Answer("All read.")
            name = next(reads)
            if name == "pets":
                await terminal.shows("▲ compacts in ~1 call")
            return Answer(text="" if seen else growing(), tool=read(folder / "catalog" / f"{name}.py"))

        await terminal.shows("Nothing to watch yet")
        assert not home.gemini.exists()
        async with engine(ScriptedModel("gemini-4-argon", script, id), home.path, folder) as agent:
            await asyncio.wait_for((await agent.chat("Read the catalog.")).text(), 90)
        await terminal.shows("16K of 256K", "compacted 244K → 16K", "summary: The gist.", "All read.", "idle")
        assert len(seen) == 3
        assert await terminal.quit() == 0


@pytest.mark.parametrize("source", ["recorded", pytest.param("reference", marks=needs_shared)])
async def test_markup_and_escapes_stay_text(home, recorded, source):
    home.add(recorded["awkward"].path if source == "recorded" else reference("awkward-text")[0])
    with Terminal(PROGRAM, size=(160, 70)) as terminal:
        await terminal.shows("[red]请[/red]", "<b>plain</b>", "说明 [v2].md", "Cannot view file")
        terminal.press("k" + "\rk" * 12)
        await terminal.shows("│ ␛]0;owned␇␛]52" if source == "recorded" else "│ [/oops] [@click=app.quit]x[/] 完成")
        assert await terminal.quit() == 0
    for sequence in (b"\x1b]0;", b"\x1b]52", b"\x1b[2J", b"owned\x07", "\x9b".encode()):
        assert sequence not in terminal.raw


async def test_the_demo_plays_through_and_leaves_nothing(home, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with Terminal(PROGRAM, "--demo", size=(80, 24), env={"NO_COLOR": "1", "TMPDIR": str(scratch)}) as terminal:
        for parts in (
            ["DEMO", "Gemini 5h", "█░"],
            ["compacting"],
            ["compacted"],
            ["exit 1"],
            ["tests pass", "ready  5"],
            ["Breaker tripped", "r restore files"],
            ["idle"],
        ):
            await terminal.shows(*parts, seconds=60)
        terminal.press("r")
        await terminal.shows("y go ahead")
        terminal.press("y")
        await terminal.shows("1 file rewritten")
        terminal.press("h")
        await terminal.shows("Hand off to a fresh", "word for word")
        terminal.press("\x1b")
        await terminal.until(lambda: "word for word" not in terminal.text)
        assert await terminal.quit() == 0
    assert os.listdir(home.path) == os.listdir(scratch) == []
