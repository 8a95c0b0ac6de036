"""Who is signed in. The stand-in's token holds an e-mail address and nothing secret."""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

from agytui.conversations.folders import data_folder
from agytui.demo.standin.control import configure, read_control
from agytui.demo.standin.flags import Exit
from agytui.demo.standin.launch import Launch
from agytui.paths import replace_file

INVITATION = """\
Please visit the URL to log in:
https://accounts.example.invalid/o/oauth2/auth?client_id=stand-in
Paste the authorization code (in this stand-in, any e-mail address):"""


class Identity(NamedTuple):
    method: str
    email: str = ""

    @property
    def metered(self) -> bool:
        """Only a personal account has quota buckets."""
        return self.method == "consumer"


def _store(gemini_dir: Path, file_mode: bool, home: Path | None = None) -> Path:
    if file_mode:
        return data_folder(gemini_dir) / "antigravity-oauth-token"
    return (home or Path.home()) / ".standin-keyring"


def sign_in(gemini_dir: Path, email: str, file_mode: bool = True, *, home: Path | None = None) -> None:
    """Without `file_mode`, it goes to the keyring that all folders share: a file in `home`, or else in $HOME."""
    store = _store(gemini_dir, file_mode, home)
    store.parent.mkdir(parents=True, exist_ok=True)
    replace_file(store, json.dumps({"email": email}).encode())
    if read_control(gemini_dir).failure == "signed_out":
        configure(gemini_dir, failure=None)


def sign_out(launch: Launch) -> None:
    _store(launch.gemini_dir, launch.file_mode).unlink(missing_ok=True)


def redeem(launch: Launch, code: str) -> None:
    """Finish a sign-in with the code that was pasted."""
    if not (code := code.strip()):
        raise Exit(1, "Error: no authorization code was given.")
    email = code if re.fullmatch(r"[^@\s]+@[^@\s]+", code) else "user@example.com"
    sign_in(launch.gemini_dir, email, launch.file_mode)
    launch.log(f"OAuth: authenticated successfully as {email}")
    print(f"Logged in as {email}.", flush=True)


def authenticate(launch: Launch) -> Identity | None:
    """None when signed out or when the sign-in cannot be checked. Only the log tells the two apart."""
    if os.environ.get("AGY_ADC_AUTH") == "true":
        return Identity("adc")
    if launch.settings.get("modelProvider") == "gemini":
        if not os.environ.get("GEMINI_API_KEY"):
            raise Exit(1, 'Error: modelProvider is "gemini", but GEMINI_API_KEY is not set.')
        return Identity("api-key")
    failure = launch.control.failure
    if (email := _saved_email(launch)) and failure != "signed_out":
        if failure == "network" or not launch.file_mode:
            launch.log("keyringAuth: loaded token, expired=false")
        if failure != "network":
            launch.log(f"applyAuthResult: email={email}, authMethod=consumer")
            return Identity("consumer", email)
        launch.log("keyringAuth: timed out after 10s, skipping keyring auth")
    launch.log("silent auth failed")
    return None


def _saved_email(launch: Launch) -> str:
    try:
        return str(json.loads(_store(launch.gemini_dir, launch.file_mode).read_bytes())["email"])
    except (OSError, ValueError, LookupError, TypeError):
        return ""
