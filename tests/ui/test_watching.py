"""Stories of the dashboard following agy."""

import json
import shutil
import time

import pytest

from agytui.conversations.reader import Reader
from agytui.formats import HOUR, rfc3339
from agytui.paths import private_dir
from tests.conversations.test_files import agy_writing
from tests.rig.rows import Builder, usage
from tests.rig.screen import dashboard

QUOTA = {
    name: {"remaining_fraction": left, "reset_time": rfc3339(time.time() + 2.5 * HOUR)}
    for name, left in (
        ("gemini-5h", 0.61),
        ("gemini-weekly", 0.88),
        ("3p-5h", 1),
        ("3p-weekly", 0.5),
        ("gemini-argon-wtu-weekly", 0.23),
    )
}


async def test_first_start_offers_connect_on_one_key(home, recorded):
    home.add(recorded["fix"].path)
    async with dashboard() as screen:
        await screen.shows("Found 1 conversation in ~/.gemini/antigravity-cli", "play the demo", "Wrote the notes.")
        await screen.press("C")
        await screen.shows('+  "statusLine"')
        await screen.press("escape")
        assert not home.settings.exists()
        await screen.press("C")
        await screen.shows('+  "statusLine"')
        await screen.press("y")
        await screen.shows("when you next start agy", "Add our hook")
        await screen.press("n")
        await screen.hides("C connect")
        assert "statusline" in json.loads(home.settings.read_text())["statusLine"]["command"]
    async with dashboard() as screen:
        await screen.shows("Wrote the notes.")
        assert "Welcome" not in screen.text
        await screen.press("D")
    assert screen.app.return_value == "demo"


@pytest.mark.parametrize("size", [(80, 24), (120, 40)])
async def test_every_pane_is_complete(home, recorded, size):
    home.add(recorded["long"].path)
    (private_dir() / "welcomed").touch()
    async with dashboard(size) as screen:
        await screen.shows("No reading yet")
        home.statusline({"email": "a@example.com", "plan_tier": "Pro", "quota": QUOTA})
        parts = [
            "main · Pro",
            "61%",
            "Argon week",
            "23%",
            "in 2 h 2",
            "s ago",
            "of 60K",
            "compacts in",
            "cache ",
            "files ",
        ]
        await screen.shows(*parts, "thinking ", "compacted", "Read them all.", "? help")
        await screen.press("t")
        await screen.until(lambda: not screen.app.current_theme.dark)
        await screen.press("e")
        await screen.shows("cache miss · ", "esc close")
        await screen.press("escape", "question_mark")
        await screen.shows("Type a prompt")


async def test_a_quota_error_overrides_the_bar(home, recorded):
    home.statusline({"quota": QUOTA})
    async with dashboard() as screen:
        await screen.shows("61%")
        home.add(recorded["wall"].path)
        await screen.shows("out of quota", "  0%", "back in 2 h", "✗ Individual quota reached")
        assert "61%" not in screen.text


async def test_roots_that_appear_later_or_come_back(home, recorded, monkeypatch):
    async with dashboard() as screen:
        for name, root in (("fix", home.root), ("retry", home.gemini / "antigravity-acp" / "conversations")):
            home.add(recorded[name].path, root=root)
            await screen.shows(Reader(str(recorded[name].path)).read().title + " · watching")
        shutil.rmtree(home.gemini)
        await screen.shows("the file is gone")
        monkeypatch.setattr("agytui.supervisor.driving.guard._FRESH_SECONDS", 0)  # it may be only moments old
        home.add(recorded["loop"].path)
        await screen.shows("Make it pass. · watching", "same × 3")


async def test_it_stays_with_a_running_turn_and_n_moves_between_live_ones(home):
    first, second = Builder(home.root / "a.db"), Builder(home.root / "b.db")
    first.prompt("First job")
    running = first.tool("run_command", {"CommandLine": "make"}, status=2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("agytui.conversations.database.has_writer", lambda _: True)  # a process cannot see its own locks
        async with dashboard() as screen:
            await screen.shows("First job · watching")
            second.now = time.time()
            second.prompt("Second job")
            await screen.shows("First job · watching", "1 more live")
            await screen.press("n")
            await screen.shows("Second job · watching")
            second.reply(usage(1), "Second done.")
            await screen.shows("Second done.")
            first.now = time.time()
            first.step(14, {19: {2: "A new turn"}}, index=running + 1)
            await screen.shows("First job · watching", "A new turn")


async def test_a_subagent_adds_cost_and_does_not_take_the_view(home):
    parent = Builder(home.root / "parent.db")
    parent.prompt("The main job")
    parent.reply(usage(1))
    parent.close()
    async with dashboard() as screen:
        await screen.shows("The main job · watching")
        child = Builder(home.root / "child.db", parent="parent")
        child.prompt("Helper job")
        child.reply(usage(42_000))
        await screen.shows("The main job · watching", "+ 42K agents")
        await screen.press("n")
        await screen.shows("Helper job · subagent")


async def test_a_run_that_dies_stops_its_timer(home):
    async with dashboard() as screen:
        with agy_writing(home.root / "a.db"):
            await screen.shows("compacting 0:")
        await screen.shows("agy stopped", "compaction never finished")


async def test_bad_files_and_a_backlog_do_not_stop_it(home, recorded):
    for number in range(40):
        home.add(recorded["fix"].path, f"copy{number}")
    (home.root / "empty.db").touch()
    async with dashboard() as screen:
        await screen.shows("Wrote the notes.", "1 problem")
        await screen.press("e")
        await screen.shows("empty file (0 bytes) · skipped", "empty.db")


async def test_it_does_not_wake_on_its_own_reads(home, monkeypatch):
    reads, read = [], Reader.read
    monkeypatch.setattr(Reader, "read", lambda self: reads.append(time.monotonic()) or read(self))
    with agy_writing(home.root / "a.db") as agy:
        agy.tell("built.step(23, {30: {}}, index=2); built.reply(usage(1), 'The end.')")
        async with dashboard() as screen:
            await screen.shows("The end.")
            await screen.until(lambda: time.monotonic() - reads[-1] > 2, seconds=10)
            assert len(reads) < 20


async def test_a_crash_report_shows_no_variables(home, capsys):
    def crash():
        private = "-".join(("very", "private"))
        raise ValueError(len(private))

    with pytest.raises(ValueError, match="12"):
        async with dashboard() as screen:
            screen.app.call_later(crash)
            await screen.until(lambda: screen.app.return_code)
    report = capsys.readouterr().err
    assert "ValueError" in report and "very-private" not in report
