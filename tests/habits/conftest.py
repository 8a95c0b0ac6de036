import os

import pytest

from tests.habits.rig import receiving


@pytest.fixture(autouse=True)
def quick_and_alone(monkeypatch):
    """No desktop and no proxy of the person's, and short waits."""
    for name in list(os.environ):
        if name in ("DISPLAY", "WAYLAND_DISPLAY", "TMUX") or name.lower().endswith("_proxy") or name[:5] == "OTEL_":
            monkeypatch.delenv(name)
    monkeypatch.setenv("SSH_CONNECTION", "test")
    monkeypatch.setattr("agytui.ui.background.RELOAD_SECONDS", 0.05)
    monkeypatch.setattr("agytui.supervisor.alerts.announcer.PULSE_SECONDS", 0.05)
    monkeypatch.setattr("agytui.supervisor.otlp.INTERVAL_SECONDS", 0.1)


@pytest.fixture
def receiver():
    with receiving() as receiver:
        yield receiver
