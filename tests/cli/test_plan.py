import time

import pytest

from agytui.accounts.pool import load_pool
from agytui.accounts.readings import Reading, record_reading
from agytui.agy.quota import Bucket
from agytui.continuity.planning import plan_store, shares
from agytui.supervisor.driving.unattended_plan import clear
from tests.rig.rows import Builder, usage

DEBUG = "Why does the checkout crash?"


def read(at=None, **left):
    buckets = tuple(
        Bucket(name.replace("_", "-").replace("claude", "3p"), part, time.time() + 3600) for name, part in left.items()
    )
    record_reading("main", Reading(at or time.time(), buckets=buckets))


def converse(home, name, model, calls=3, fresh=20_000, cached=0, **options):
    built = Builder(home.root / f"{name}.db", time.time() - 60, **options)
    built.prompt()
    for _ in range(calls):
        built.reply(usage(fresh, cached), model=model)
    built.close()


def test_with_nothing_known_it_still_answers(home):
    planned = home.json("plan", DEBUG)
    assert (planned["task"], planned["model"], planned["verdict"], planned["quota"]) == ("debug", None, "go", None)
    assert 15_000 < planned["tokens"]["low"] < planned["tokens"]["high"]
    assert "--list-models" in planned["reason"]


def test_it_falls_back_on_the_models_in_the_ledger(home):
    converse(home, "a", "gemini-4-argon")
    converse(home, "b", "Gemini 3.8 Flash (High)")
    assert [home.json("plan", prompt)["model"] for prompt in (DEBUG, "改一下错别字")] == [
        "gemini-4-argon",
        "Gemini 3.8 Flash",
    ]
    assert "from your last 2 turns" in home.run("plan", DEBUG).output


def test_agys_list_is_remembered_and_nothing_is_sent(home, agy):
    assert home.json("plan", DEBUG, "--list-models")["model"] == "gemini-4-argon-high"
    launches = len(agy.recorded("launch"))
    read(gemini_5h=0, claude_5h=0.9)
    planned = home.json("plan", DEBUG)
    assert (planned["model"], planned["verdict"], planned["quota"]["bucket"]) == ("claude-opus-5-5-high", "go", "3p-5h")
    judged = home.json("plan", DEBUG, "--model", "gemini-4-argon-high")
    assert (judged["verdict"], judged["alternatives"][0]) == ("stop", "gpt-oss-120b-medium")
    assert "has no model nope" in home.run("plan", DEBUG, "--model", "nope").stderr
    assert (len(agy.recorded("launch")), agy.prompts) == (launches, [])


def test_named_files_and_the_conversation_count(home, tmp_path):
    (tmp_path / "big.py").write_text("x" * 80_000)
    converse(home, "abc", "gemini-4-argon", fresh=200_000)
    bare, named = (home.json("plan", f"fix the typo in {name}", "--dir", str(tmp_path)) for name in ("no.py", "big.py"))
    assert named["tokens"]["low"] >= bare["tokens"]["low"] + 20_000
    assert home.json("plan", "fix the typo", "--conversation", "ab")["tokens"]["low"] > 200_000


@pytest.mark.parametrize(
    ("given", "said"),
    [(b" \n", "is empty"), (b"\xff", "not UTF-8"), (b"x" * 2_000_001, "over the limit")],
    ids=range(3),
)
def test_bad_prompts(home, given, said):
    result = home.run("plan", "-", input=given)
    assert (result.exit_code, said in result.stderr) == (1, True)


def test_odd_text_stays_text(home):
    result = home.run("plan", "-", input=f"why \x1b]0;x\x07 @~a\x00b @/dev/zero @{'n' * 999} [bold]")
    assert (result.exit_code, "\x1b" in result.output) == (0, False)


def test_unattended_it_degrades_refuses_and_keeps_a_named_model(home, agy):
    home.run("plan", DEBUG, "--list-models")
    home.write_settings({"model": "Gemini 4 Argon (High)"})
    account = load_pool().current
    assert clear(DEBUG, account, agy.workspace)[:3] == ("", (), "")
    converse(home, "a", "gemini-4-argon", calls=100, fresh=2000, cached=200_000)
    converse(home, "helper", "gemini-3.8-flash", parent="a")
    read(gemini_5h=0.4, claude_5h=0)
    plan_store.choose_budgets(shares.SENSIBLE)
    degraded = clear(DEBUG, account, agy.workspace)
    assert (degraded.model, degraded.refusal) == ("gemini-4-hydrogen-high", "")
    assert "reasoning share of Gemini 5h is spent" in degraded.notes[0]
    assert clear(DEBUG, account, agy.workspace, model="gemini-4-argon-low").model == "gemini-4-argon-low"
    read(gemini_5h=0, claude_5h=0)
    refused = clear(DEBUG, account, agy.workspace)
    assert refused.at_wall
    assert "Gemini 5h is spent" in refused.refusal
