"""How a turn ended, and telling agy's failures apart."""

import re
import time
from typing import Literal

from msgspec import Struct

from agytui.agy.walls import wall_in
from agytui.errors import Problem
from agytui.text import one_line

Kind = Literal[
    "done",
    "cancelled",
    "denied",
    "tripped",
    "quota",
    "capacity",
    "network",
    "signed_out",
    "eligibility",
    "verification",
    "suspension",
    "silence",
    "crash",
    "empty",
    "unknown_conversation",
    "error",
]

HALTING = ("suspension", "verification")
"""After one of these, nothing goes on until the person says so."""

_TRANSPORT = (
    r"dial tcp|i/o timeout|\bEOF\b|TLS handshake|\btls: |x509: |no such host|connection (?:refused|reset)"
    r"|deadline exceeded"
)
_NETWORK_IN_LOG = re.compile(
    rf"keyringAuth: timed out|failed to fetch user info|userinfo request failed|token validation failed|{_TRANSPORT}"
)
# The first match wins: a verification demand also says "not eligible", and a network fault "Eligibility check failed".
_KINDS: tuple[tuple[Kind, str], ...] = (
    ("suspension", r"TOS_VIOLATION|violation of Terms of Service"),
    ("verification", r"verify your account|Verification required"),
    (
        "capacity",
        r"code 503|Error 503|UNAVAILABLE\b|high traffic|No capacity|RESOURCE_EXHAUSTED|exhausted your capacity",
    ),
    ("network", rf"{_TRANSPORT}|stream was interrupted|proxyconnect"),
    ("eligibility", r"not eligible|location is not supported|valid license of this product|#3501"),
    ("signed_out", r"authentication (?:required|failed)|Please sign in|UNAUTHENTICATED"),
    ("unknown_conversation", r'conversation "[^"]*" not found|Session not found|Failed to read session'),
    ("silence", r"print timeout"),
    ("cancelled", r"^(?:error: )?(?:interrupted|context canceled)$"),
    ("crash", r"^panic: |^fatal error: "),
)
HEADLINES: dict[Kind, str] = {
    "done": "Done",
    "cancelled": "Cancelled",
    "denied": "A tool was not allowed, which ended the turn",
    "tripped": "A breaker stopped the turn",
    "quota": "Out of quota",
    "capacity": "Google has no capacity right now; try again in a moment",
    "network": "agy could not reach Google; check the network or the proxy",
    "signed_out": "This account is signed out",
    "eligibility": "Google says that this account or region is not eligible",
    "verification": "Google wants this account verified",
    "suspension": "Google has suspended this account",
    "silence": "agy went silent and was stopped",
    "crash": "agy stopped unexpectedly",
    "empty": "agy ended the turn without an answer",
    "unknown_conversation": "agy does not know this conversation",
    "error": "The turn failed",
}


class Outcome(Struct, frozen=True):
    kind: Kind
    message: str = ""
    """agy's own words."""
    resets_at: float | None = None

    def __str__(self) -> str:
        return HEADLINES[self.kind] + (f": {one_line(self.message, 300)}" if self.message else ".")


class Refused(Problem):
    """agy would not do what it was asked, outside a turn."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(str(outcome))
        self.outcome = outcome


def classify(error: str, log: str = "", otherwise: Kind = "error") -> Outcome:
    """`error` must come from agy, never from the model or a tool. `log` is of the same run."""
    error = error.strip()
    kind = next((kind for kind, signs in _KINDS if re.search(signs, error, re.IGNORECASE | re.MULTILINE)), otherwise)
    if kind not in HALTING and (wall := wall_in(error, "", time.time())):
        return Outcome("quota", error, wall.resets_at)
    if kind == "signed_out" and _NETWORK_IN_LOG.search(log):
        return Outcome("network", "the sign-in could not be checked in time")
    return Outcome(kind, error)
