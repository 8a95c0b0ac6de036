"""Desktop notifications."""

import html
import os
import subprocess
import sys

from agytui.system import processes

_SECONDS = 10


def desktop_command(text: str) -> list[str] | None:
    """None where there is no desktop to show it. The text is only ever an argument, never part of a script."""
    if "SSH_CONNECTION" in os.environ:
        return None
    if sys.platform == "darwin":
        script = ("on run argv", 'display notification (item 1 of argv) with title "agytui"', "end run")
        return ["osascript", *(word for line in script for word in ("-e", line)), "--", text]
    if (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")) and (program := processes.find("notify-send")):
        # The body is read as markup, and its backslashes as escapes.
        return [program, "--app-name=agytui", "--", "agytui", html.escape(text, quote=False).replace("\\", "\\\\")]
    return None


def show_on_desktop(text: str) -> bool:
    command, nowhere = desktop_command(text), subprocess.DEVNULL
    try:
        return bool(
            command and not subprocess.call(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, timeout=_SECONDS)
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
