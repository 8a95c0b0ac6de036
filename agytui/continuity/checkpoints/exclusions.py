"""What a checkpoint leaves out: whatever the person's git ignores, and files that hold secrets."""

import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path

from agytui import formats
from agytui.accounts.fingerprints import holds_noted_key
from agytui.continuity.checkpoints import git
from agytui.continuity.checkpoints.model import parents
from agytui.errors import Problem
from agytui.text import SIGN_IN_TOKEN, hidden

REPOSITORIES = frozenset({b".git", b".hg", b".svn", b".jj"})
SECRET_FOLDERS = frozenset({b".ssh", b".gnupg", b".aws", b".kube", b".secrets", b"antigravity-cli"})
LISTING_SECONDS = 10
_DISTINCT_LENGTH = 12

_SECRET_NAME = re.compile(
    rb"\.env(?:rc)?(?:[._~-].*)?|.*\.env(?:\.local|\.bak|~)?|\.dev\.vars|\.flaskenv"
    rb"|[._]netrc|\.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|vault-token)|id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?"
    rb"|.*\.(?:pem|key|p12|pfx|p8|ppk|jks|keystore|kdbx|tfvars|tfstate(?:\.backup)?)|.*oauth-token"
    rb"|\.?(?:secrets?|credentials)(?:\.(?:json|ya?ml|toml|ini|txt))?"
    rb"|(?:client_secret.*|service[-_]account.*|.*_credentials|oauth_creds|(?:.*oauth_)?token)\.json",
    re.IGNORECASE | re.DOTALL,
)
_TEMPLATE = re.compile(rb"\.(?:example|sample|template|dist)(?:\.env)?\Z", re.IGNORECASE)
_PRIVATE_KEY = re.compile(rb'\s*-----BEGIN [A-Z0-9 ]*PRIVATE KEY|\s*\{[^{}]*"private_key": *"-----BEGIN')
_SIGN_IN_TOKEN = re.compile(rf"(?<![\w+/])(?=[\w./-]{{80}})(?:{SIGN_IN_TOKEN})(?![\w+/])".encode())
"""As a word of its own, and longer than a line of base64, which has the shape by chance."""
_LIST = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
_WITHOUT_GIT = ("--exclude=node_modules/", "--exclude=__pycache__/", "--exclude=.venv/")


def has_secret_name(path: bytes) -> bool:
    name = path.rpartition(b"/")[2]
    return bool(_SECRET_NAME.fullmatch(name)) and not _TEMPLATE.search(name)


def holds_secret(content: bytes) -> bool:
    """A private key, one of agy's tokens, or an account's own secret. A short password is in many by chance."""
    ours = (os.fsencode(secret) for secret in hidden() if len(secret) >= _DISTINCT_LENGTH)
    token = (b"ya29." in content or b"1//0" in content) and _SIGN_IN_TOKEN.search(content)
    return bool(
        token or _PRIVATE_KEY.match(content[:1000]) or holds_noted_key(content) or any(s in content for s in ours)
    )


def ignored_in(folder: bytes, repository: Path) -> set[bytes]:
    """Relative to `folder`, and not from inside nested repositories. An ignored folder stands for all that it holds."""
    try:
        names = _ask(folder, repository)
    except subprocess.TimeoutExpired:
        where = formats.short_path(os.fsdecode(folder))
        raise Problem(f"{where} is too large: git could not list it in {LISTING_SECONDS} s.") from None
    found = {name.removesuffix(b"/") for name in names}
    # git also names a folder that merely has nothing but ignored files in it.
    return found - {parent for name in found for parent in parents(name)}


def _ask(folder: bytes, repository: Path) -> list[bytes]:
    """The person's repository knows best, and is only read. Without one, or where it ignores all of `folder`, ours."""
    with suppress(git.GitFailed):
        names = git.run(None, *_LIST, folder=folder, timeout=LISTING_SECONDS).split(b"\0")[:-1]
        if not any(name.startswith((b"./", b"../")) for name in names):
            return names
    own = os.path.join(folder, b".git", b"info", b"exclude")
    more = [*_WITHOUT_GIT, f"--exclude-from={os.fsdecode(own)}"] if os.path.isfile(own) else _WITHOUT_GIT
    return git.run(repository, "--work-tree=.", *_LIST, *more, folder=folder, timeout=LISTING_SECONDS).split(b"\0")[:-1]
