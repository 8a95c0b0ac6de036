"""How each failure shows: before a turn, and from the model during one."""

import json
import os
import sys
from typing import NoReturn

from agytui.demo.answers import Refusal
from agytui.demo.standin.control import Fault
from agytui.demo.standin.quota import go_duration

SIGN_IN_BANNER = "authentication required. Run 'agy' to log in, then retry."
SUSPENDED = "This service has been disabled in this account for violation of Terms of Service."
_UNREACHABLE = 'Post "https://api.example.invalid/v1internal": '
_INELIGIBLE = "Eligibility check failed: Your current account is not eligible for Antigravity"

AT_START: dict[Fault | None, str] = {
    "eligibility": f"{_INELIGIBLE}, because it is not currently available in your location.",
    "verification": f"{_INELIGIBLE}. Verify your account to continue.\nhttps://accounts.example.invalid/verify",
}
IN_USAGE: dict[Fault | None, str] = {
    **AT_START,
    "network": f"Eligibility check failed: {_UNREACHABLE}EOF",
    "suspension": f"PERMISSION_DENIED (code 403): {SUSPENDED}",
}
_IN_TURN: dict[Fault | None, Refusal] = {
    "capacity": Refusal(503, "UNAVAILABLE", "No capacity available for model {slug} on the server"),
    "network": Refusal(502, "UNKNOWN", f"{_UNREACHABLE}dial tcp: i/o timeout"),
    "signed_out": Refusal(401, "UNAUTHENTICATED", SIGN_IN_BANNER),
    "eligibility": Refusal(400, "FAILED_PRECONDITION", "User location is not supported for the API use."),
    "verification": Refusal(403, "PERMISSION_DENIED", "Verify your account to continue."),
    "suspension": Refusal(403, "PERMISSION_DENIED", SUSPENDED),
}


def refusal(fault: Fault | None, slug: str) -> Refusal | None:
    found = _IN_TURN.get(fault)
    return found and Refusal(found.code, found.status, found.message.format(slug=slug))


def out_of_quota(seconds: float) -> Refusal:
    advice = "Please upgrade your subscription to increase your limits."
    return Refusal(429, "RESOURCE_EXHAUSTED", f"Individual quota reached. {advice} Resets in {go_duration(seconds)}.")


def _short(error: Refusal) -> str:
    return f"{error.status} (code {error.code}): {error.message}"


def wording(error: Refusal) -> str:
    """What agy tells the user."""
    return {
        429: error.message,
        502: f"agent executor error: generating and executing: {error.message}",
        503: f"Our servers are experiencing high traffic right now, please try again in a minute. ({_short(error)})",
    }.get(error.code, _short(error))


def agy_error(error: Refusal, error_id: str) -> str:
    """The machine-readable line on stderr. Even a spent quota is `retryable`."""
    return agy_error_line(
        short_error=_short(error),
        status=error.status,
        error_code=error.code,
        code_kind="http",
        retryable=error.code == 429 or error.code >= 500,
        error_id=error_id,
    )


def agy_error_line(**fields: object) -> str:
    return f"AGY_ERROR: {json.dumps(fields, separators=(',', ':'))}"


def crash() -> NoReturn:
    """Die as a Go program does, with no farewell. The engine goes when its stdin closes."""
    print("panic: runtime error: the stand-in was told to crash", file=sys.stderr, flush=True)
    os._exit(2)
