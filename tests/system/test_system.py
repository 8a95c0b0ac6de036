"""What differs between systems. This file needs no POSIX: `pytest --noconftest tests/system` runs it on Windows."""

import json
import os
import re
import sqlite3
import stat
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from agytui import paths
from agytui.accounts import launching, manage
from agytui.accounts.pool import PLAIN_AGY
from agytui.errors import Problem
from agytui.system import files, locks, processes, shell
from tests.rig.rows import Builder, usage

WINDOWS = sys.platform == "win32"


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    for name, folder in {"HOME": "", "USERPROFILE": "", "AGYTUI_DATA_DIR": "data", "AGYTUI_CONFIG": "none"}.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    monkeypatch.chdir(tmp_path)


def agytui(*arguments, **environment):
    command = [sys.executable, "-m", "agytui", *arguments]
    return subprocess.run(command, capture_output=True, input=b"", env=os.environ | environment)


def conversation(title="Go."):
    built = Builder(PLAIN_AGY.gemini_dir / "antigravity-cli" / "conversations" / "chat.db")
    built.prompt(title)
    built.reply(usage(7))
    built.close()


def test_a_lock_is_seen_and_waited_for(tmp_path):
    holding = "from agytui.system import locks\nwith locks.exclusive('lock'): print(flush=True); input()"
    assert not locks.is_held(tmp_path / "lock")
    with subprocess.Popen([sys.executable, "-c", holding], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        assert locks.is_held(tmp_path / "lock")
        threading.Timer(0.2, other.communicate, [b"\n"]).start()
        with locks.exclusive(tmp_path / "lock"):
            assert other.wait() == 0
    assert not locks.is_held(tmp_path / "lock")


def test_a_file_is_replaced_although_it_is_being_read_and_removed_although_read_only(tmp_path):
    paths.replace_file(path := tmp_path / "file", b"old")
    threading.Timer(0.1, path.open("rb").close).start()
    paths.replace_file(path, b"new")
    assert path.read_bytes() == b"new"
    (pack := tmp_path / "store" / "objects" / "pack").parent.mkdir(parents=True)
    pack.touch()
    for each in (path, pack):
        each.chmod(stat.S_IREAD)
    files.remove(path)
    files.remove_tree(tmp_path / "store")
    assert not path.exists() and not (tmp_path / "store").exists()


def test_a_program_in_the_current_folder_is_never_run(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    for name in ("tool", "tool.exe", "tool.bat", "bin/tool.exe" if WINDOWS else "bin/tool"):
        (tmp_path / name).touch(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join((".", "", "bin")))
    assert processes.find("tool") is None
    monkeypatch.setenv("PATH", os.pathsep.join((".", str(tmp_path / "bin"))))
    assert Path(processes.find("tool")).parent == tmp_path / "bin"


@pytest.mark.parametrize(
    ("uri", "on_windows", "elsewhere"),
    [
        ("file:///C:/my%20shop/a.py", r"C:\my shop\a.py", "C:/my shop/a.py"),
        ("file:///c%3A/%E5%BA%97", "c:\\店", "c:/店"),
        ("file://server/share/shop", r"\\server\share\shop", "server/share/shop"),
        ("file:///shop/100%25", r"\shop\100%", "/shop/100%"),
        ("shop/100%25", "shop/100%25", "shop/100%25"),
    ],
)
def test_file_addresses(uri, on_windows, elsewhere):
    assert files.path_from_uri(uri) == (on_windows if WINDOWS else elsewhere)


def test_sqlite_opens_any_path(tmp_path):
    sqlite3.connect(files.sqlite_uri(str(tmp_path / "a #1 100% 店.db")), uri=True).execute("CREATE TABLE t (a)")
    assert (tmp_path / "a #1 100% 店.db").stat().st_size
    assert not WINDOWS or files.sqlite_uri(r"\\server\share\a.db") == "file:////server/share/a.db"


def test_the_commands_that_connect_writes_run_as_agy_runs_them():
    """On Windows it passes each to `cmd /c` as one argument, which `subprocess` escapes in the same way."""

    def as_agy(command, fields):
        argv = ["cmd", "/c", command] if WINDOWS else ["sh", "-c", command]
        return subprocess.run(argv, input=json.dumps(fields).encode(), capture_output=True, check=True).stdout.decode()

    conversation()
    assert agytui("connect", "--yes").returncode == 0
    gemini, settings = PLAIN_AGY.gemini_dir, PLAIN_AGY.gemini_dir / "antigravity-cli" / "settings.json"
    line = json.loads(settings.read_bytes())["statusLine"]["command"]
    [hook] = json.loads((gemini / "config" / "hooks.json").read_bytes())["agytui"]["PreInvocation"]
    assert "context 20K of 256K" in as_agy(line, {"conversation_id": "chat"})
    assert as_agy(hook["command"], {"conversationId": "chat", "invocationNum": 1}) == ""
    assert (paths.data_dir() / "hook" / "chat.json").exists()
    assert agytui("disconnect", "--yes").returncode == 0
    assert json.loads(settings.read_bytes()) == json.loads((gemini / "config" / "hooks.json").read_bytes()) == {}


@pytest.mark.skipif(not WINDOWS, reason="other systems can quote a path")
def test_a_folder_with_a_space_goes_by_its_short_name(tmp_path, monkeypatch):
    (program := tmp_path / "Jo Doe" / "agytui.exe").parent.mkdir()
    program.touch()
    monkeypatch.setattr("sysconfig.get_path", lambda *_: str(program.parent))
    assert shell.is_hook_call(shell.hook_call()) and program.samefile(shell.hook_call().split()[3])


def test_connect_refuses_to_name_a_program_that_is_not_there(tmp_path, monkeypatch):
    monkeypatch.setattr("sysconfig.get_path", lambda *_: str(tmp_path))
    with pytest.raises(Problem, match="no agytui program"):
        shell.hook_call()


def test_arguments_stay_as_typed_and_output_is_utf_8():
    conversation("Tea → 茶")
    assert "Tea → 茶" in agytui("show", "chat", PYTHONIOENCODING="cp1252").stdout.decode()
    assert "'$key %key% *'" in agytui("show", "$KEY %KEY% *", KEY="PLANTED").stderr.decode().lower()


def test_one_account_never_gets_the_key_of_another(monkeypatch):
    monkeypatch.setenv("work_key", "PLANTED-key")
    work = manage.add("work", "api-key", key_variable="work_key")
    assert "PLANTED-key" not in launching.environment(PLAIN_AGY).values()
    assert launching.environment(work)["GEMINI_API_KEY"] == "PLANTED-key"


def test_no_other_module_asks_which_system_it_runs_on():
    package = Path(paths.__file__).parent
    others = (path for path in package.rglob("*.py") if path.parent.name != "system")
    asks = re.compile(rb"sys\.platform|os\.name\b|import (?:fcntl|msvcrt|termios)|start_new_session")
    assert [path.name for path in others if asks.search(path.read_bytes())] == []
