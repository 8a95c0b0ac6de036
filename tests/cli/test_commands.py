import subprocess
import sys
import time

import pytest

from agytui.formats import DAY, rfc3339
from tests.rig.rows import Builder, usage


def test_an_empty_home(home):
    assert set(home.json("report")["totals"].values()) == {0}
    assert (
        home.json("status")["accounts"][0] | {"name": "main", "email": None, "state": "unknown", "buckets": []}
        == (home.json("status")["accounts"][0])
    )
    assert "agytui connect" in home.run("status").output
    assert not home.gemini.exists()


def test_tables(home, recorded):
    path = home.add(recorded["long"].path)
    home.statusline({"quota": {"gemini-5h": {"remaining_fraction": 0.61, "reset_time": rfc3339(time.time() + 8010)}}})
    assert f"{recorded['long'].totals['cache_read']:,}" in home.run("report", "--by", "day").stdout
    assert "61%   resets in 2 h 13 min" in home.run("status").stdout
    shown = home.run("show", path.stem[:6].upper()).stdout
    assert shown.count("compacted") == 2 and "of 60K" in shown and "cache miss" in shown


def test_show_lists_a_repeated_failure(home, recorded):
    findings = {name: home.json("show", home.add(recorded[name].path).stem)["findings"] for name in ("loop", "fix")}
    assert [(f["rule"], f["step"]) for f in findings["loop"]] == [("repeated-failure", 12)]
    assert findings["fix"] == []


def test_outside_text_stays_text_in_tables(home, recorded):
    path = home.add(recorded["awkward"].path)
    (home.root / "\x1b]0;x\x07.db").touch()
    for arguments in (("show", path.stem), ("report", "--by", "conversation")):
        output = home.run(*arguments).output
        assert "[red]请[/red]" in output and "\x07" not in output
    assert "␛]0;x␇.db: empty file" in output


def test_show_names_the_cause(home, recorded):
    for name in ("abc1", "abc12"):
        home.add(recorded["fix"].path, name)
    (home.root / "zero.db").touch()
    assert home.json("show", "abc1")["id"] == "abc1"
    for prefix, cause in (
        ("abc", "fits 2 conversations"),
        ("nope", "No conversation"),
        ("", "No conv"),
        ("z", "empty file"),
    ):
        result = home.run("show", prefix, "--json")
        assert (result.exit_code, result.stdout) == (1, "") and cause in result.stderr


@pytest.mark.parametrize(("since", "expected"), [("2d", 1), ("2W", 11), ("yesterday", 1), ("2020-01-31", 111)])
def test_report_since(home, since, expected):
    for spent, days in ((1, 0), (10, 5), (100, 30)):
        built = Builder(home.root / f"{days}.db", time.time() - days * DAY)
        built.reply(usage(spent))
        built.close()
    assert home.json("report", "--since", since)["totals"]["input"] == expected


def test_an_ambiguous_date_is_refused(home):
    assert "Try 2027-01-31" in home.run("report", "--since", "01/02/2027").stderr


def test_status_line_shows_the_true_context(home):
    built = Builder(home.root / "abc.db")
    built.reply(usage(1), used=208_198)
    payload = {
        "conversation_id": "abc",
        "model": {"display_name": "Gemini 4 Argon (High)"},
        "context_window": {"context_window_size": 1_048_576, "total_input_tokens": 5},
        "quota": {"gemini-5h": {"remaining_fraction": 0.1}, "gemini-argon-wtu-weekly": {"remaining_fraction": 0.23}},
    }
    assert home.statusline(payload) == "context 208K of 256K · Argon week 23% left\n"


@pytest.mark.parametrize(
    ("raw", "said"),
    [
        (b"", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b" " * 5 * 2**20, "over the limit"),
        (b'{"model": null, "quota": [], "email": 3, "conversation_id": "../\\u0000"}', "waiting for the first turn"),
        (b'{"quota": {"\\u001b[2J": {"remaining_fraction": 0.5}}}', "␛[2J 50%"),
    ],
    ids=range(5),
)
def test_status_line_never_fails(home, raw, said):
    assert said in home.statusline(raw)


def test_the_dashboard_needs_a_terminal(home):
    assert "needs a terminal" in home.run().stderr


@pytest.mark.parametrize(
    ("module", "unwanted"), [("statusline_fast", "click textual rich"), ("report", "textual rich")]
)
def test_commands_import_only_what_they_need(module, unwanted):
    code = f"import sys, agytui.cli.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not set(unwanted.split()) & set(loaded)
