"""The commands that run without the engine."""

import json
import time

import msgspec
import pytest

from agytui.demo.standin import Bucket, configure, read_control


def test_quick_commands_do_not_import_the_engine(agy):
    for args in (["--version"], ["usage"], ["models"], ["acp", "--login"]):
        done = agy.run(*args, stdin="code\n", PYTHONPROFILEIMPORTTIME="1")
        assert done.returncode == 0
        assert "msgspec" in done.stderr and "google.antigravity" not in done.stderr and "aiohttp" not in done.stderr


@pytest.mark.parametrize(
    ("args", "version", "text"),
    [
        (["usage", "--json"], "1.5.21", 'Error: unexpected argument "usage".'),
        (["acp"], "1.4.12", 'Error: unexpected argument "acp".'),
        (["--gemini-dir", "x", "models"], "1.5.23", "flags provided but not defined: -gemini-dir"),
        (["acp", "--model", "x"], "1.5.23", "flags provided but not defined: -model"),
    ],
)
def test_what_a_version_lacks_exits_2(agy, args, version, text):
    done = agy.run(*args, STANDIN_VERSION=version)
    assert (done.returncode, done.stderr.strip()) == (2, text)


def test_launches_are_recorded(agy):
    assert agy.run("--version", HTTPS_PROXY="http://proxy.invalid", OTHER="1").stdout == "1.5.23\n"
    [launch] = agy.records("launch")
    assert launch["env"] == {"AGY_CLI_FORCE_FILE_TOKEN_STORAGE": "true", "HTTPS_PROXY": "http://proxy.invalid"}
    assert (launch["argv"][-1], launch["cwd"], launch["HOME"]) == ("--version", str(agy.shop), str(agy.home))


def test_only_file_mode_keeps_accounts_apart(agy, tmp_path):
    def log_of(**env):
        log = tmp_path / "run.log"
        log.unlink(missing_ok=True)
        agy.run("--log-file", log, "models", **env)
        return log.read_text()

    bob = tmp_path / "bob"
    assert "Please sign in" in agy.run("models", gemini_dir=bob).stderr
    assert agy.run("acp", "--login", gemini_dir=bob).returncode == 1
    done = agy.run("acp", "--login", "--gemini-dir", bob, stdin="bob@example.com\n")
    assert done.stdout.endswith("Logged in as bob@example.com.\n")
    assert (bob / "antigravity-cli/antigravity-oauth-token").stat().st_mode & 0o777 == 0o600
    log = log_of()
    assert "Using file-based token storage because" in log and "applyAuthResult: email=alice@example.com" in log

    agy.run("acp", "--login", gemini_dir=bob, stdin="main@example.com\n", AGY_CLI_FORCE_FILE_TOKEN_STORAGE="")
    log = log_of(STANDIN_VERSION="1.5.15")
    assert "file-based" not in log and "email=main@example.com" in log


def test_a_key_or_adc_has_no_buckets(agy):
    assert agy.buckets(AGY_ADC_AUTH="true") == {}
    (agy.dir / "antigravity-cli/settings.json").write_text('{"modelProvider": "gemini"}')
    assert agy.buckets(GEMINI_API_KEY="key") == {}
    assert agy.run("models").returncode == 1


def test_a_spent_week_disables_its_short_window_and_a_past_reset_refills(agy):
    spent, past = Bucket(0, time.time() + 900), Bucket(0, time.time() - 1)
    configure(agy.dir, buckets={"3p-5h": {"remaining": 0.4}, "3p-weekly": spent, "gemini-5h": past})
    buckets = agy.buckets()
    assert [(name, row["remaining_fraction"]) for name, row in buckets.items()] == [
        ("gemini-5h", 1),
        ("3p-weekly", 0),
        ("3p-5h", 0.4),
    ]
    assert buckets["3p-5h"]["disabled"] and "reset_time" not in buckets["3p-5h"]


@pytest.mark.parametrize(
    ("failure", "fragment"),
    [
        ("signed_out", "authentication required"),
        ("network", "EOF"),
        ("eligibility", "not currently available in your location"),
        ("verification", "Verify your account"),
        ("suspension", "violation of Terms of Service"),
    ],
)
def test_usage_failures(agy, failure, fragment):
    configure(agy.dir, failure=failure)
    done = agy.run("-p", "/usage", "--output-format", "json")
    reply = json.loads(done.stdout)
    assert (done.returncode, reply["status"], "command" in reply) == (1, "ERROR", False)
    assert fragment in reply["error"]


@pytest.mark.parametrize("failure", ["network", "signed_out"])
def test_only_the_log_tells_a_blip_from_a_sign_out(agy, failure):
    configure(agy.dir, failure=failure)
    done = agy.run(*agy.STREAM)
    assert (done.returncode, done.stderr) == (1, "Error: authentication required. Run 'agy' to log in, then retry.\n")
    assert json.loads(done.stdout)["result"]["error"] == "authentication failed or timed out"
    [log] = (agy.dir / "antigravity-cli/log").iterdir()
    assert ("keyringAuth: timed out after" in log.read_text()) == (failure == "network")


def test_an_unknown_model_is_refused(agy):
    done = agy.run("-p", "hi", "--model", "gemini-4-argon-high", "--effort", "low")
    assert done.returncode == 1 and "invalid model selection" in done.stderr


@pytest.mark.parametrize("change", [{"failur": "quota"}, {"failure": "x"}, {"script": [{"read": "a", "run": "b"}]}])
def test_a_bad_change_is_refused_whole(agy, change):
    with pytest.raises(msgspec.ValidationError):
        configure(agy.dir, pace=1, **change)
    assert read_control(agy.dir).pace == 0
