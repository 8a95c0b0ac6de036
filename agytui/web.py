"""The HTTP client, for the two things that the person can ask for: a webhook, and the check of a proxy."""

from typing import TYPE_CHECKING

from agytui.errors import Problem

if TYPE_CHECKING:
    import httpx


def client(proxy: str | None = None) -> "httpx.AsyncClient":
    """With no time limit of its own. It blocks, for the import and the certificates."""
    import httpx

    try:
        return httpx.AsyncClient(proxy=proxy, timeout=None)
    except OSError:
        raise Problem("The certificates that SSL_CERT_FILE or SSL_CERT_DIR names cannot be read.") from None
    except (httpx.InvalidURL, ValueError):  # its message can hold a password
        raise Problem("A proxy address, or HTTPS_PROXY, HTTP_PROXY, ALL_PROXY or NO_PROXY, cannot be used.") from None
