"""Cases that ordinary use brings now and then."""

import os
import time

import pytest

from agytui.accounts.readings import Reading, record_reading
from agytui.agy.quota import Bucket
from agytui.conversations.activity import activity
from agytui.conversations.gauge import gauge_of
from agytui.conversations.reader import Reader
from agytui.formats import HOUR, rfc3339
from tests.rig.home import PROGRAM
from tests.rig.rows import Builder, encode, usage
from tests.rig.screen import dashboard
from tests.rig.terminal import Terminal


def test_a_command_that_outlives_its_turn_is_not_work(home):
    built = Builder(home.root / "a.db")
    built.prompt()
    built.tool("run_command", {"CommandLine": "serve"}, status=2)
    last = built.reply(usage(1), "It is running.")
    built.db.execute("INSERT INTO executor_metadata VALUES (0, ?)", (encode({3: last}),))
    assert activity(Reader(str(built.close())).read(), time.time()).state == "idle"


def test_a_summary_that_no_call_has_used_yet_ends_the_warning(home):
    built = Builder(home.root / "a.db")
    built.prompt()
    built.reply(usage(1), used=250_000)
    assert gauge_of(Reader(str(built.path)).read()).near
    built.step(23, {30: {5: "The gist."}})
    measured = gauge_of(Reader(str(built.close())).read())
    assert measured.summarised and not measured.near


@pytest.mark.skipif(os.geteuid() == 0, reason="root can read any folder")
def test_a_folder_that_cannot_be_listed_is_named(home, recorded):
    home.add(recorded["fix"].path)
    home.root.chmod(0)
    try:
        [skipped] = home.json("report")["skipped"]
    finally:
        home.root.chmod(0o700)
    assert skipped["path"] == str(home.root) and "ermission" in skipped["reason"]


def test_the_status_line_honours_a_quota_error_and_another_sign_in_drops_it(home, recorded):
    quota = {"gemini-5h": {"remaining_fraction": 0.4, "reset_time": rfc3339(time.time() + 2.2 * HOUR)}}
    payload = {"conversation_id": home.add(recorded["wall"].path).stem, "email": "a@example.com", "quota": quota}
    assert "Gemini 5h 0% left" in home.statusline(payload)
    home.statusline({"email": "b@example.com", "quota": quota})
    assert home.json("status")["accounts"][0]["buckets"][0]["remaining"] == 0.4


def test_a_second_agy_that_lags_holds_back_only_its_stale_bucket(home):
    now = time.time()

    def reading(at, gemini, claude):
        return Reading(at, buckets=(Bucket("gemini-5h", gemini, now + HOUR), Bucket("3p-5h", claude, now + HOUR)))

    record_reading("main", reading(now, 0.3, 0.9))
    assert [bucket.remaining for bucket in record_reading("main", reading(now + 1, 0.8, 0.5)).buckets] == [0.3, 0.5]


async def test_a_file_name_that_is_not_utf8_does_not_stop_the_watching(home, recorded):
    home.root.mkdir(parents=True)
    async with dashboard() as screen:
        (home.root / os.fsdecode(b"caf\xe9.txt")).touch()
        home.add(recorded["fix"].path)
        await screen.shows("Wrote the notes.")


async def test_lists_keep_their_numbers_and_a_huge_output_keeps_both_ends(home):
    built = Builder(home.root / "a.db")
    built.tool("run_command", {"CommandLine": "make"}, "FIRST\n" + "x" * 3_000_000 + "\n10%\r50%\rLAST")
    built.reply(usage(1), "1. One\n\n2. Two\n\n3. Three")
    [command, _] = Reader(str(built.close())).read().steps
    assert command.output.startswith("FIRST") and command.output.endswith("\nLAST") and "50%" not in command.output
    async with dashboard() as screen:
        await screen.shows("1 One", "2 Two", "3 Three")


def test_an_export_masks_the_values_of_the_workspaces_env_file(home):
    (home.path / ".env").write_text("STRIPE=zzqq_plain*value-77\n")
    built = Builder(home.root / "a.db")
    built.prompt("x" * 70 + " zzqq_plain*value-77")
    built.tool("read_file", {"Path": str(home.path / ".env")})
    built.reply(usage(1), "It is zzqq_plain*value-77.")
    built.close()
    exported = home.run("export", "a").stdout
    assert "It is [hidden]." in exported and "zzqq" not in exported


async def test_a_wide_report_fits_the_terminal(home, recorded):
    home.add(recorded["long"].path)
    with Terminal(PROGRAM, "report", "--by", "turn", size=(80, 24)) as terminal:
        await terminal.shows("No room for", "open one's conversation")
    heading, row = terminal.text.splitlines()[:2]
    assert "Total" in heading and "Read the catalog." in row
