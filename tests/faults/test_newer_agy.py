"""What a newer agy adds is shown plainly, and what cannot be understood never reads as zero."""

import json

import pytest

from agytui.accounts.pool import PLAIN_AGY, change_account
from agytui.accounts.readings import Reading
from agytui.accounts.scheduler import blocking
from agytui.accounts.standing import Facts
from agytui.agy.quota import Bucket
from agytui.agy.walls import Wall
from agytui.supervisor.driving import books
from tests.rig.rows import Builder, sql, usage
from tests.rig.screen import dashboard

NEWER_AGY = """#!/bin/sh
case "$*" in
*--version*) echo 9.0.0 ;;
*models*) printf 'gemini-9\\tGemini 9\\n' ;;
*) echo '{}' ;;
esac
"""


async def test_unknown_fields_steps_tools_buckets_and_models(home):
    built = Builder(home.root / "chat.db")
    built.step(14, {19: {2: "Go.", 99: "new"}, 999: {1: 7}})
    built.step(777, {777: {1: "new"}}, status=44)
    built.tool("teleport", {"Where": "there"}, "Arrived.")
    built.reply(usage(7) | {77: 5}, model="gemini-9-xenon", limit=3_000_000)
    built.db.executescript("ALTER TABLE steps ADD COLUMN mood; CREATE TABLE dreams (idx)")
    built.close()
    quota = {"xenon-daily": {"remaining_fraction": 0.25, "new": []}, "credits": {"remaining_percent": 80}}
    assert "20K of 3M" in home.statusline({"conversation_id": "chat", "quota": quota, "new": {}})
    [account], report = home.json("status")["accounts"], home.json("report", "--by=model")
    assert {each["id"]: each["remaining"] for each in account["buckets"]} == {"xenon-daily": 0.25, "credits": None}
    assert (report["groups"][0]["key"], report["totals"]["input"], report["skipped"]) == ("gemini-9-xenon", 7, [])
    async with dashboard() as screen:
        await screen.shows("A step of type 777", "teleport", "gemini-9-xenon", "xenon-daily", "25%", "credits")
        assert " 0%" not in screen.text.partition("Context")[0]


@pytest.mark.parametrize("change", ["PRAGMA user_version = 2", "ALTER TABLE steps RENAME TO moves", "usage moves"])
async def test_a_format_that_is_not_understood_says_so(home, change):
    built = Builder(home.root / "chat.db")
    built.prompt()
    if change == "usage moves":
        built.step(15, {20: {1: "Done."}}, metadata={90: usage(7)})
        built.generation({10: {4: usage(7)}})
    else:
        built.reply(usage(7))
        built.db.execute(change)
    home.add(built.close(), "newer"), built.path.unlink()
    [skipped] = home.json("report")["skipped"]
    assert "unknown format" in skipped["reason"] and "unknown format" in home.run("show", "newer").stderr
    async with dashboard() as screen:
        await screen.shows("unknown format")


@pytest.mark.parametrize(
    ("step_usage", "row", "counted"),
    [
        ({90: usage(7)}, {1: {40: usage(7), 19: "gemini-9"}}, 5),
        ({9: usage(7)}, {10: {4: usage(7)}}, 12),
        ({9: {20: 7, 3: 10}}, {1: {4: {20: 7, 3: 10}, 19: "gemini-9"}}, 5),
    ],
    ids=["the usage moves", "the request moves", "the input moves"],
)
def test_figures_that_move_after_an_update_are_missed_aloud(home, agy, step_usage, row, counted):
    built = Builder(home.root / "chat.db")
    built.prompt()
    built.reply(usage(5))
    built.generation({**row, 2: bytes([built.step(15, {20: {1: "Done."}}, metadata=step_usage)])})
    built.close()
    report = home.json("report")
    assert report["totals"]["input"] == counted and "1 row could not be decoded" in report["skipped"][0]["reason"]
    assert "Update agytui" in home.run_apart("doctor").stdout
    change_account("main", automation=True, spending_cap=10**9)
    assert "spending cap cannot be held" in home.run_apart("run", "Go").stderr and agy.prompts == []


async def test_a_file_whose_tables_are_still_being_made_stops_no_capped_account(home):
    home.root.mkdir(parents=True)
    sql(home.root / "new.db", "CREATE TABLE steps (idx)")
    await books.check_unattended(change_account("main", automation=True, spending_cap=10**9))
    assert home.json("report")["skipped"][0]["reason"] == "agy has written nothing in it yet"


def test_a_wall_in_one_models_own_pool_stops_only_that_model():
    reading = Reading(1, buckets=(Bucket("gemini-weekly", 0.9), Bucket("gemini-flash-5h", 0.5)))
    facts = Facts(PLAIN_AGY, reading, (Wall(2, "gemini-3.8-flash", 10**6),))
    assert blocking(facts, "gemini-3.8-flash", 3) and not blocking(facts, "gemini-3.1-pro", 3)


def test_a_bucket_for_one_model_stops_only_that_model():
    left = {"gemini-weekly": 0.9, "gemini-5h": 0.9, "gemini-neon-wtu-weekly": 0, "claude-opus-weekly": 0}
    facts = Facts(PLAIN_AGY, Reading(1, buckets=tuple(Bucket(*bucket) for bucket in left.items())))
    models = ("Gemini 4 Neon (High)", "gemini-3.8-flash-low", "gemini-4-argon", "claude-opus-5-5", "claude-sonnet-5-5")
    stopped = [bar and bar.label for model in models for bar in [blocking(facts, model, 2)]]
    assert stopped == ["gemini-neon-wtu-weekly", None, None, "claude-opus-weekly", None]


def test_a_quota_reply_that_is_not_understood_says_so(home, agy):
    reply = {"status": "SUCCESS", "command": {"name": "usage", "data": {"pools": [{"left": 0.5}]}}}
    agy.program.write_text(NEWER_AGY.format(json.dumps(reply)))
    change_account("main", quota_refresh=True, risk_accepted=True)
    result = home.run("account", "refresh", "main")
    assert result.exit_code == 1 and "unknown format" in result.stderr
    assert home.json("status")["accounts"][0]["state"] == "unknown"
