"""The ways a notification leaves: the desktop, the terminal and a webhook."""

import asyncio
import html
import os
import shutil
import subprocess
import sys

from agytui import formats
from agytui.config.habits import Notifications
from agytui.config.units import host_of
from agytui.errors import Problem
from agytui.masking import mask
from agytui.supervisor.alerts.occasions import Alert
from agytui.text import clean, one_line

_SECONDS = 10


def words(alert: Alert, *, with_detail: bool) -> str:
    """Secrets are masked before the text is cut, since a piece of one could not be recognised."""
    return one_line(mask(clean(f"{alert.text} · {alert.detail}" if with_detail and alert.detail else alert.text)))


def desktop_command(text: str) -> list[str] | None:
    """None where there is no desktop to show it. The text is only ever an argument, never part of a script."""
    if "SSH_CONNECTION" in os.environ:
        return None
    if sys.platform == "darwin":
        script = ("on run argv", 'display notification (item 1 of argv) with title "agytui"', "end run")
        return ["osascript", *(word for line in script for word in ("-e", line)), "--", text]
    if (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")) and (program := shutil.which("notify-send")):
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


def terminal_sequence(text: str) -> str:
    """OSC 9, and a bell for the terminals that do not know it."""
    sequence = f"\x1b]9;agytui: {text}\a"
    return (f"\x1bPtmux;\x1b{sequence}\x1b\\" if "TMUX" in os.environ else sequence) + "\a"


async def post_webhook(alert: Alert, settings: Notifications) -> None:
    """One attempt, since a second could arrive as well. The address may hold a secret, so only its host is named."""
    await asyncio.to_thread(__import__, "httpx")
    import httpx

    body = {
        "event": alert.occasion,
        # Chat services read <…> in `text` as a link or a mention.
        "text": html.escape(words(alert, with_detail=settings.webhook_text), quote=False),
        "at": formats.rfc3339(alert.at),
        "account": alert.account or None,
        "conversation": alert.conversation or None,
    }
    try:
        async with (
            asyncio.timeout(_SECONDS),
            httpx.AsyncClient(timeout=None) as client,
            client.stream("POST", settings.webhook, json=body) as reply,
        ):
            cause = "" if reply.is_success else f"it answered {reply.status_code}"
    except TimeoutError:
        cause = f"no answer in {_SECONDS} s"
    except httpx.ConnectError:
        cause = "cannot connect"
    except (httpx.HTTPError, httpx.InvalidURL, ImportError, OSError, ValueError) as error:  # or a proxy it cannot use
        cause = type(error).__name__
    if cause:
        raise Problem(f"The webhook at {host_of(settings.webhook)} failed: {cause}. Check notifications.webhook.")
