import asyncio
import os

import pytest

from tests.rig import recordings
from tests.rig.agy import Agy, MemoryKeyring
from tests.rig.home import Home
from tests.rig.outside import receiving

_OUTSIDE = ("XDG_", "AGYTUI_", "AGY_", "GEMINI_", "GOOGLE_", "TEXTUAL", "NO_COLOR", "OTEL_")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has an empty home folder of its own."""
    for name in list(os.environ):
        if (name.startswith(_OUTSIDE) and name != "AGYTUI_SHARED") or name in ("DISPLAY", "WAYLAND_DISPLAY", "TMUX"):
            monkeypatch.delenv(name)
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setenv("AGYTUI_AGY", str(tmp_path / "bin" / "agy"))  # never one that is installed
    monkeypatch.setenv("SSH_CONNECTION", "test")  # so no notification reaches the desktop
    monkeypatch.setattr("agytui.text._secrets", ())
    return Home(folder)


@pytest.fixture(scope="session")
def recorded(tmp_path_factory):
    """Conversations that Google's engine wrote, by name."""
    return asyncio.run(recordings.record_all(tmp_path_factory.mktemp("recorded").resolve()))


@pytest.fixture
def agy(home, tmp_path, monkeypatch):
    """The stand-in, with the main account signed in."""
    monkeypatch.setenv("STANDIN_RECORD", str(tmp_path / "record.jsonl"))
    return Agy(home, tmp_path / "record.jsonl")


@pytest.fixture
def keyring(home, monkeypatch):
    """What a keyring in memory holds."""
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "tests.rig.agy.MemoryKeyring")
    monkeypatch.setattr(MemoryKeyring, "secrets", {})
    return MemoryKeyring.secrets


@pytest.fixture
def receiver():
    with receiving() as receiver:
        yield receiver


@pytest.fixture
def quick_and_alone(monkeypatch):
    """No proxy of the person's, and short waits."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setattr("agytui.ui.background.RELOAD_SECONDS", 0.05)
    monkeypatch.setattr("agytui.supervisor.alerts.announcer.PULSE_SECONDS", 0.05)
    monkeypatch.setattr("agytui.supervisor.otlp.INTERVAL_SECONDS", 0.1)
