"""An account's proxy."""

import asyncio
from urllib.parse import quote, unquote, urlsplit

from agytui import web
from agytui.accounts.pool import Account
from agytui.accounts.secrets import read_secret
from agytui.errors import Problem
from agytui.text import clean

CHECK_URL = "https://www.google.com/generate_204"
_CHECK_SECONDS = 10


def split_proxy(typed: str) -> tuple[str, str]:
    """The address without its password, and the password."""
    try:
        parts = urlsplit(typed.strip() if "://" in typed else f"http://{typed.strip()}")
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and parts.path in ("", "/")
    except ValueError:
        usable = False
    if not usable or parts.query or parts.fragment or " " in parts.netloc:
        raise Problem("A proxy looks like http://host:port or http://user@host:port. agy is not known to speak SOCKS.")
    user = f"{parts.username}@" if parts.username else ""
    return f"{parts.scheme}://{user}{parts.netloc.rpartition('@')[2]}", unquote(parts.password or "")


def proxy_url(account: Account) -> str:
    """With its password, so only for agy's environment and for the check."""
    if password := read_secret(account, "proxy password"):
        user, _, host = account.proxy.rpartition("@")
        return f"{user}:{quote(password, safe='')}@{host}"
    return account.proxy


async def check_proxy(account: Account, url: str = CHECK_URL) -> None:
    """Makes one request through it, which carries nothing of the account."""
    import httpx

    if not account.proxy:
        raise Problem(f"{account.name} has no proxy of its own, so the system's settings apply.")
    try:
        async with await asyncio.to_thread(lambda: web.client(proxy_url(account))) as client:
            (await client.get(url, timeout=_CHECK_SECONDS)).raise_for_status()
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = clean(str(error)).partition("\n")[0] or type(error).__name__
        raise Problem(f"The proxy {account.proxy} does not work: {cause}") from None
