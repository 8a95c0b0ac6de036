"""The hook, called as agy calls it."""

import json
import random
import subprocess
import sys
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agytui.accounts import manage
from agytui.accounts.pool import MAIN, change_account
from agytui.config.schema import Breakers
from agytui.continuity import regrounding, trail
from agytui.continuity.breakers import findings
from agytui.continuity.checkpoints.saving import listed
from agytui.conversations import database
from agytui.conversations.folders import conversation_path
from agytui.paths import data_dir
from tests.continuity.chat import Chat
from tests.faults.size import sized
from tests.rig.home import PROGRAM
from tests.rig.outside import configure

RATES = "TAX = 19\n\n\ndef gross(net: int, *, tax: int = TAX) -> int:\n    return net\n"


@pytest.fixture
def chat(home):
    workspace = home.path / "it's a 商店"
    workspace.mkdir()
    (workspace / "cart.py").write_text(RATES)
    chat = Chat(home.root / "chat.db", workspace)
    yield chat
    chat.close()


@pytest.fixture
def hook(home):
    def call(chat, **changes):
        result = home.run("hook", input=json.dumps(chat.payload | changes))
        assert (result.exit_code, result.stderr) == (0, "")
        return json.loads(result.stdout or "{}")

    return call


def reasons(chat):
    return [checkpoint.reason.partition(":")[0] for checkpoint in reversed(listed(chat.workspace))]


def note_in(output):
    return output["injectSteps"][0]["systemMessage"]["systemMessage"]


def test_a_checkpoint_a_stop_and_a_new_prompt(chat, hook):
    assert hook(chat) == hook(chat) == {}
    for _ in range(2):
        chat.loop(1)
        assert hook(chat) == {}
    chat.loop(1)
    stop = hook(chat)
    said = stop["injectSteps"][0]["errorMessage"]["userMessage"]
    assert stop["terminationBehavior"] == hook(chat)["terminationBehavior"] == "terminate"
    assert all(part in said for part in ("pytest failed", "4K tokens", listed(chat.workspace)[0].id, "Send any prompt"))
    chat.ask()
    assert hook(chat) == {}
    chat.loop(2)
    assert hook(chat) == {}
    assert reasons(chat) == ["before a turn in agy", "trip", "before a turn in agy"]
    assert not any(b"pytest" in path.read_bytes() for path in (data_dir() / "hook").iterdir())


def test_a_turn_whose_prompt_is_not_stored_yet_is_saved_and_not_stopped(chat, hook):
    assert hook(chat, conversationId="no-file-yet") == {} and len(reasons(chat)) == 1
    chat.loop()
    assert hook(chat, invocationNum=0, initialNumSteps=99) == {}


def test_a_command_that_ends_later_still_counts(chat, hook):
    chat.loop(2)
    chat.edit()
    running = chat.call("run_command", {"CommandLine": "pytest"}, status=2)
    chat.read()
    assert hook(chat) == {}
    done = chat.run()
    chat.db.execute(
        "UPDATE steps SET (status, step_payload) = (SELECT 3, step_payload FROM steps WHERE idx = ?) WHERE idx = ?",
        (done, running),
    )
    chat.db.execute("DELETE FROM steps WHERE idx = ?", (done,))
    assert "terminationBehavior" in hook(chat)


def test_a_rewind_takes_the_count_back(chat, hook):
    kept = chat.loop(1)
    chat.loop(1)
    hook(chat)
    chat.db.execute("DELETE FROM steps WHERE idx > ?", (kept,))
    chat.read(), chat.read("b.py"), chat.loop(1)
    assert hook(chat) == {}
    chat.loop(1)
    assert "terminationBehavior" in hook(chat)


def test_settings_apply_from_the_next_call(chat, hook):
    chat.edit(), chat.edit(), chat.ask(), chat.edit()
    assert hook(chat) == {}
    configure("[breakers]\nconversation_budget = 4000\n")
    chat.edit()
    assert "passed its budget of 4K" in str(hook(chat))
    configure("[breakers]\nenabled = false\nreground = false\n[checkpoints]\nenabled = false\n")
    saved = reasons(chat)
    chat.ask(), chat.loop(), chat.summary()
    assert (hook(chat), reasons(chat)) == ({}, saved)


def test_the_note_comes_once_for_each_compaction(chat, hook):
    (chat.workspace / "notes.md").write_text("# Notes\n")
    (chat.workspace / ".env").write_text("PLAIN=marker-value\n")
    chat.edit(new="TAX = 19"), chat.edit(".env", "PLAIN=marker-value"), chat.edit("gone.py"), chat.read("notes.md")
    chat.step(23, {30: {9: 1, 10: "Only a title"}})
    running = chat.summary(status=2)
    assert hook(chat) == {}
    chat.summary(index=running)
    note = note_in(hook(chat))
    assert "- cart.py\n    TAX = 19\n    def gross(net: int, *, tax: int = TAX) -> int:\n" in note
    assert "gone.py (no longer there)" in note and note.endswith(": .env, cart.py, notes.md.") and "marker" not in note
    chat.read(), chat.ask()
    assert hook(chat) == {}
    chat.summary()
    assert note_in(hook(chat)) == note and hook(chat) == {}


def test_the_note_stays_short_and_puts_what_was_written_first(chat):
    for number in range(50):
        (chat.workspace / f"m{number}.py").write_text("".join(f"OLD_{n} = {n}\n" for n in range(200)) + "NEW = 'x'\n")
        chat.edit(f"m{number}.py", "NEW = 'x'")
    note = regrounding.note(chat.conversation)
    assert len(note) < 2 * regrounding.QUOTED_CHARS and note.count("NEW = 'x'") == 30 and "and 20 more" in note


def test_in_a_driven_turn_it_only_gives_the_note_and_only_with_automation(chat, hook, monkeypatch):
    monkeypatch.setenv("AGYTUI_DRIVEN", "1")
    chat.loop(), chat.summary()
    assert hook(chat) == {}
    change_account(MAIN, automation=True)
    assert list(output := hook(chat)) == ["injectSteps"] and "TAX = 19" in note_in(output)
    assert reasons(chat) == []


def test_it_reads_the_copy_of_the_account_that_agy_runs_as(chat, hook):
    other = manage.add("work", "personal").gemini_dir
    copy = Chat(conversation_path(other, "chat"), chat.workspace)
    copy.loop()
    assert "terminationBehavior" in hook(copy)
    chat.read()
    assert "terminationBehavior" in hook(copy, artifactDirectoryPath=str(other / "antigravity" / "brain" / "chat"))
    copy.close()


def test_row_by_row_it_agrees_with_the_whole_and_reads_only_what_is_new(chat):
    chance, limits = random.Random(4), Breakers(turn_budget=30_000, thinking_ceiling=5_000)
    moves = [chat.edit, chat.run, chat.read, lambda: chat.loop(1), lambda: chat.read("b", thinking=3_000)] * 8
    followed, stops = trail.Trail(), []
    for _ in range(400):
        chance.choice([*moves, chat.ask])()
        news = database.read(str(chat.path), lambda db: trail.fetch(db, followed))
        assert len(news.rows) <= 5
        if trip := trail.follow(followed, news, limits):
            stops.append((trip.rule, trip.step))
            chat.ask()
    assert len(stops) > 15 and set(stops) <= {(trip.rule, trip.step) for trip in findings(chat.conversation, limits)}


def test_hooks_at_once_do_each_thing_once(chat):
    chat.edit(), chat.summary()
    results = [process.communicate() for process in [chat.start_hook() for _ in range(5)]]
    assert sorted(bool(out) for out, _ in results) == [False] * 4 + [True] and not any(err for _, err in results)
    assert reasons(chat) == ["before a turn in agy"]


def test_a_killed_hook_leaves_its_work_to_the_next(chat, hook):
    chance, killed = random.Random(9), 0
    chat.edit(), chat.summary()
    began = time.monotonic()
    chat.start_hook().communicate()
    whole_run = time.monotonic() - began
    while killed < sized(4, 40):
        saved, stops = len(reasons(chat)), killed % 2
        chat.ask(), chat.loop(3 if stops else 1), chat.summary()
        process = chat.start_hook()
        try:
            process.wait(chance.uniform(0.2, 1) * whole_run)
            whole_run *= 0.85  # it was quicker than the one that was timed
        except subprocess.TimeoutExpired:
            process.kill()
        said, again = process.communicate()[0].decode(), hook(chat)
        assert "terminationBehavior" in again if stops else "TAX = 19" in said + str(again)
        assert len(reasons(chat)) > saved
        killed += process.returncode < 0
    print(f"{killed} kills of the hook")


ANYTHING = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["chat", "../chat", "/\0", "/\ud800/chat", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=4,
)
FIELDS = "conversationId workspacePaths cwd invocationNum initialNumSteps transcriptPath hookEventName quota model"


@settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(st.sampled_from(FIELDS.split()), ANYTHING, max_size=4))
def test_any_payload_gets_silence(chat, home, hook, changes):
    assert hook(chat, **changes) == {}
    assert home.run("statusline", input=json.dumps(changes | {"conversation_id": changes.get("cwd")})).exit_code == 0


@pytest.mark.parametrize("raw", [b"", b"\xff\x00", b"[" * 100_000, b" " * 2**23], ids=len)
def test_input_that_is_no_payload_gets_silence(raw):
    done = subprocess.run([PROGRAM, "hook"], input=raw, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_damage_of_its_own_or_of_the_file_gets_silence_or_repair(chat, hook, monkeypatch):
    chat.loop(2), hook(chat)
    (data_dir() / "hook" / "chat.json").write_text('{"trail": 7')
    chat.loop(1)
    assert "terminationBehavior" in hook(chat)
    chat.path.with_name("junk.db").write_bytes(b"junk" * 999)
    assert hook(chat, conversationId="junk") == {}
    monkeypatch.setenv("AGYTUI_DATA_DIR", str(chat.workspace / "cart.py"))
    assert hook(chat) == {}


def loaded(command, payload):
    argv = [sys.executable, "-X", "importtime", "-m", "agytui", command]
    done = subprocess.run(argv, input=json.dumps(payload), capture_output=True, text=True, check=True)
    return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_with_nothing_to_do_it_loads_little(chat, hook):
    hook(chat), chat.read()
    modules = loaded("hook", chat.payload)[1]
    assert "agytui.continuity.trail" in modules
    assert not modules & {"click", "asyncio", "subprocess", "tomllib", "agytui.config.loading"}
