"""A notification in words, and its ways to the terminal and to a webhook."""

import asyncio
import html
import os

from agytui import formats, web
from agytui.config.schema import Notifications
from agytui.config.units import host_of
from agytui.errors import Problem
from agytui.masking import mask
from agytui.supervisor.alerts.occasions import Alert
from agytui.text import clean, one_line

_SECONDS = 10


def words(alert: Alert, *, with_detail: bool) -> str:
    """Secrets are masked before the text is cut, since a piece of one could not be recognised."""
    return one_line(mask(clean(f"{alert.text} · {alert.detail}" if with_detail and alert.detail else alert.text)))


def terminal_sequence(text: str) -> str:
    """OSC 9, and a bell for the terminals that do not know it."""
    sequence = f"\x1b]9;agytui: {text}\a"
    return (f"\x1bPtmux;\x1b{sequence}\x1b\\" if "TMUX" in os.environ else sequence) + "\a"


async def post_webhook(alert: Alert, settings: Notifications) -> None:
    """One attempt, since a second could arrive as well. The address may hold a secret, so only its host is named."""
    client = await asyncio.to_thread(web.client)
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
            client,
            client.stream("POST", settings.webhook, json=body) as reply,
        ):
            cause = "" if reply.is_success else f"it answered {reply.status_code}"
    except TimeoutError:
        cause = f"no answer in {_SECONDS} s"
    except httpx.ConnectError:
        cause = "cannot connect"
    except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
        cause = type(error).__name__
    if cause:
        raise Problem(f"The webhook at {host_of(settings.webhook)} failed: {cause}. Check notifications.webhook.")
