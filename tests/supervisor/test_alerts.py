"""When a notification is due, and where it goes."""

import os
import subprocess
import sys
import time

import pytest
from msgspec.structs import replace

from agytui.accounts.pool import MAIN, Account
from agytui.accounts.readings import Reading
from agytui.accounts.standing import Facts
from agytui.agy.quota import Bucket
from agytui.agy.walls import Wall
from agytui.config.schema import Config, Notifications
from agytui.conversations.reader import Reader
from agytui.formats import HOUR, rfc3339
from agytui.supervisor.alerts.occasions import Alert, conversation_alerts, driven_question
from agytui.supervisor.alerts.pacing import BURST, WINDOW_SECONDS, Told, shared_record
from agytui.supervisor.alerts.quota import QuotaLookout
from agytui.system.desktop import show_on_desktop
from tests.rig.outside import configure
from tests.rig.rows import Builder, usage
from tests.rig.screen import dashboard
from tests.rig.terminal import Terminal

pytestmark = pytest.mark.usefixtures("quick_and_alone")

START = 1_800_000_000


def due(path, started=0, later=0, config=None, **changes):
    conversation = replace(Reader(str(path)).read(), **changes)
    alerts = conversation_alerts(conversation, config or Config(), started, conversation.modified + later)
    return [alert.occasion for alert in alerts]


def test_a_turn_is_finished_only_once_it_is_answered(home):
    built = Builder(home.root / "a.db")
    built.prompt()
    built.tool("view_file", {"AbsolutePath": "/a"})
    assert due(built.path) == []
    waiting = built.tool("run_command", {"CommandLine": "make"}, status=9)
    assert due(built.path, writer=True) == ["permission_needed"]
    assert due(built.path, writer=False) == ["turn_finished"]
    built.step(132, {}, index=waiting)
    built.reply(usage(1), used=250_000)
    assert due(built.path) == ["compaction_near", "turn_finished"]
    assert due(built.path, parent="another") == []
    assert due(built.path, config=Config(notifications=Notifications(shortest_turn=30))) == ["compaction_near"]
    assert due(built.path, started=time.time() + 0.5) == due(built.path, later=HOUR) == []


def test_a_cancelled_turn_is_no_news(home):
    built = Builder(home.root / "a.db")
    built.prompt()
    built.step(15, {20: {1: "Half"}}, status=6)
    assert due(built.path) == []


def test_the_engine_s_own_loop_trips_and_its_wall_ends_the_turn(recorded):
    assert due(recorded["loop"].path).count("breaker_tripped") == 1
    wall = Reader(str(recorded["wall"].path)).read()
    [alert] = conversation_alerts(wall, Config(), 0, wall.modified)
    assert alert.text.startswith("The turn failed")


def facts(at, walls=(), **left):
    buckets = tuple(Bucket(f"gemini-{name[1:]}", share, START + hours * HOUR) for name, (share, hours) in left.items())
    return Facts(Account(MAIN, MAIN), Reading(START + at, buckets=buckets), walls)


def told(*looks):
    lookout = QuotaLookout(START)
    return [[alert.text.partition(",")[0] for alert in lookout.look(it, 0.1, START + now)] for now, it in looks]


def test_quota_is_low_once_spent_once_and_back_once():
    looks = [(at, facts(at, _5h=(left, 2))) for at, left in enumerate((0.5, 0.1, 0.11, 0.09, 0, 0))]
    later = [(at * HOUR, looks[-1][1]) for at in (1, 2, 3)]
    assert told(*looks, *later) == [
        *([], ["main: Gemini 5h has 10% left"], [], [], ["main: Gemini 5h is spent"], []),
        *([], ["main: Gemini 5h is back"], []),
    ]


def test_quota_that_was_gone_before_the_start_is_only_told_when_it_returns():
    old = facts(-60, _5h=(0.5, 2))
    walled = replace(old, walls=(Wall(START - 30, "gemini", START + 2 * HOUR),))
    assert told((0, old), (1, walled), (2 * HOUR, walled)) == [[], [], ["main: Gemini 5h is back"]]
    assert told((0, facts(-60, _5h=(0.05, 2))), (9, facts(9, _5h=(0.04, 2)))) == [[], []]


def test_quota_is_not_back_while_the_week_is_spent_or_on_a_guess():
    both = facts(0, _5h=(0, 2), _weekly=(0, 50))
    assert told((0, both), (3 * HOUR, both), (51 * HOUR, both)) == [[], [], ["main: Gemini week is back"]]
    unknown = facts(-60, (Wall(START, "gemini", None),), _5h=(0.5, 2))
    assert told((0, unknown), (HOUR, unknown)) == [[], []]


def test_a_storm_becomes_a_digest():
    record, storm = Told(), [Alert("turn_finished", str(number), 0, "x") for number in range(40)]
    going = record.release(storm, START)
    assert len(going) == BURST and going[-1].text == "36 × turn finished"
    assert record.release(storm[:1], START + WINDOW_SECONDS - 1) == []
    assert record.release(storm[:1], START + WINDOW_SECONDS) == storm[:1]


def test_dashboards_share_what_was_told():
    def claim(alert, later):
        with shared_record(Told()) as record:
            return record.claim(alert, START + later)

    in_the_file = Alert("permission_needed", "step 4", START, "x", conversation="a")
    assert claim(driven_question("a", START), 0) and not claim(in_the_file, 2) and not claim(in_the_file, 60)
    assert claim(replace(in_the_file, key="step 9"), 60)


async def test_two_dashboards_post_each_thing_once_and_no_history_or_text(home, recorded, receiver, monkeypatch):
    monkeypatch.setattr("agytui.conversations.database.has_writer", lambda path: "copy" not in path)
    monkeypatch.setattr("agytui.supervisor.driving.guard._FRESH_SECONDS", 0)  # the recording may be only moments old
    home.add(recorded["loop"].path, "copy")
    configure(f'notifications.webhook = "{receiver.url}/hook"')
    async with dashboard() as screen, dashboard() as other:
        await screen.shows("Make it pass.")
        shown = Builder(home.root / "shown.db")
        shown.prompt("PRIVATE words")
        shown.tool("run_command", {"CommandLine": "PRIVATE"}, status=9)
        await screen.until(lambda: receiver.events and other.app.scene.viewed.conversation.id == "shown")
        await screen.shows("PRIVATE words")
        unseen = Builder(home.root / "unseen.db")
        unseen.prompt("PRIVATE too")
        unseen.reply(usage(1))
        await screen.until(lambda: len(receiver.events) == 2)
        bucket = {"remaining_fraction": 0, "reset_time": rfc3339(time.time() + 4)}
        home.statusline({"email": "PRIVATE@example.com", "quota": {"gemini-5h": bucket}})
        await screen.until(lambda: "quota_back" in receiver.events)
    assert receiver.events == ["permission_needed", "turn_finished", "quota_low", "quota_back"]
    assert receiver.posts[1]["conversation"] == "unseen" and "PRIVATE" not in str(receiver.taken)


async def test_a_driven_turn_tells_its_question_and_its_end_with_secrets_masked(agy, receiver, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "PLANTED-key")
    configure(f'[notifications]\nwebhook = "{receiver.url}"\nwebhook_text = true')
    agy.script({"run": "echo checked"}, "Done.")
    async with dashboard(workspace=agy.workspace) as screen:
        await screen.until(lambda: screen.app.desk)
        screen.app.desk.box.offer("Use PLANTED-key DB_PASSWORD=PLANTED-env <!here>")
        await screen.press("i", "enter")
        await screen.shows("y allow once")
        await screen.press("y")
        await screen.until(lambda: "turn_finished" in receiver.events)
    assert receiver.events == ["permission_needed", "turn_finished"]
    assert receiver.posts[1]["text"].endswith("Use [hidden] DB_PASSWORD=[hidden] &lt;!here&gt;")


async def test_a_failing_webhook_is_named_once_without_its_secret(home, receiver):
    receiver.status = 500
    configure(f'notifications.webhook = "{receiver.url}/PLANTED"')
    async with dashboard() as screen:
        built = Builder(home.root / "a.db")
        for count in (1, 2):
            built.now = time.time()
            built.prompt()
            built.reply(usage(count))
            await screen.until(lambda count=count: len(receiver.refused) == count and screen.app.scene.notices)
        [notice] = screen.app.scene.notices
    assert "answered 500" in notice.text and "PLANTED" not in notice.text


@pytest.mark.skipif(sys.platform != "linux", reason="notify-send")
def test_the_desktop_gets_text_as_text(home, monkeypatch):
    (program := home.path / "notify-send").write_text('#!/bin/sh\nprintf "%s\\n" "$@" > "$HOME/said"')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{home.path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("DISPLAY", ":99")
    assert not show_on_desktop("over ssh")
    monkeypatch.delenv("SSH_CONNECTION")
    assert show_on_desktop("--help <b>$(x)")
    assert (home.path / "said").read_text().splitlines()[1:] == ["--", "agytui", "--help &lt;b&gt;$(x)"]


WATCHED = """import sys
from agytui.cli import main
def record(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        if not (event == "socket.connect" and isinstance(arguments[1], (str, bytes))):  # a local socket
            print(event, arguments, file=open("network", "a"))
sys.addaudithook(record)
main()
"""


async def test_by_default_the_terminal_is_told_and_no_connection_is_opened(home):
    with Terminal(sys.executable, "-c", WATCHED, cwd=home.path) as terminal:
        await terminal.shows("Nothing to watch yet", "No reading yet")
        built = Builder(home.root / "a.db")
        built.prompt("Tidy \x1b]0;up\x07")
        built.reply(usage(1))
        await terminal.until(
            lambda: "\x1b]9;agytui: The turn finished after 0 s · Tidy ␛]0;up␇\a".encode() in terminal.raw
        )
        terminal.press("!")
        await terminal.shows("Doctor", "file watches")
    for words in ("doctor", "status", "status --line", "report", "config"):
        assert subprocess.run(
            [sys.executable, "-c", WATCHED, *words.split()], cwd=home.path, capture_output=True
        ).stdout
    assert not (home.path / "network").exists()
