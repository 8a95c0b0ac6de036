"""Makes outside text safe for a terminal. Applied once, where the text enters."""

import re

MASK = "[hidden]"
API_KEY = r"AIza[\w-]{35}|\bAQ\.[\w-]{30,}"
SIGN_IN_TOKEN = r"ya29\.[\w.-]{20,}|1//0[\w-]{30,}"
"""The shapes of Google's keys, and of its access and refresh tokens."""
# C0 and C1 controls other than newline and tab, text-direction overrides, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_GOOGLE_SECRET = re.compile(f"{API_KEY}|{SIGN_IN_TOKEN}", re.ASCII)
_CONTROL_PICTURES = 0x2400
_SHORTEST_SECRET = 4
_secrets: tuple[str, ...] = ()


def hide(*secrets: str) -> None:
    """From now on, `clean` masks these."""
    global _secrets
    known = {*_secrets, *(secret for secret in secrets if len(secret) >= _SHORTEST_SECRET)}
    _secrets = tuple(sorted(known, key=len, reverse=True))


def hidden() -> tuple[str, ...]:
    return _secrets


def _picture(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(_CONTROL_PICTURES + code) if code < 0x20 else "\N{REPLACEMENT CHARACTER}"


def clean(raw: str | bytes) -> str:
    """Give text with Unix line ends, known secrets masked, and each control character drawn as a visible symbol."""
    text = raw if isinstance(raw, str) else raw.decode(errors="replace")
    for secret in _secrets:
        text = text.replace(secret, MASK)
    # An API key, which may since have been replaced, or one of agy's tokens, which we never read.
    if "AIza" in text or "AQ." in text or "ya29." in text or "1//0" in text:
        text = _GOOGLE_SECRET.sub(MASK, text)
    return _UNSAFE.sub(_picture, text.replace("\r\n", "\n").replace("\r", "\n"))


def one_line(text: str, limit: int = 200) -> str:
    """Fold white space and cut to `limit` characters."""
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"
