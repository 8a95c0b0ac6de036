import asyncio
import os

import pytest

from tests.rig import recordings
from tests.rig.agy import Agy, MemoryKeyring
from tests.rig.home import Home

_OUTSIDE = ("XDG_", "AGYTUI_", "AGY_", "GEMINI_", "GOOGLE_", "TEXTUAL", "NO_COLOR")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has an empty home folder of its own."""
    for name in list(os.environ):
        if name.startswith(_OUTSIDE) and name != "AGYTUI_SHARED":
            monkeypatch.delenv(name)
    folder = tmp_path.resolve() / "home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    monkeypatch.setenv("AGYTUI_AGY", str(tmp_path / "bin" / "agy"))  # never one that is installed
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
