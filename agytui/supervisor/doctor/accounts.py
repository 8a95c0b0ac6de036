"""Each account's folders, agy's settings in them, and its secrets. An account is named by its number."""

import os
import time
from collections import Counter
from collections.abc import Iterator

from agytui import formats
from agytui.accounts.folder import connection
from agytui.accounts.launching import check_provider
from agytui.accounts.pool import Account
from agytui.accounts.readings import load_reading
from agytui.accounts.secrets import Name, read_secret
from agytui.agy.connect import is_connected
from agytui.agy.hook_file import has_hook, plan_hook
from agytui.agy.outcomes import HALTING
from agytui.agy.settings import spends_credits
from agytui.conversations import database, folders
from agytui.conversations.reader import Reader
from agytui.errors import Problem
from agytui.supervisor.doctor.finding import Finding

_SAMPLE = 20
_CONNECT = "Run `agytui connect`."
_UPDATE = "Update agytui; if this stays, report it."


def check_folders(account: Account) -> Iterator[Finding]:
    files, roots = folders.conversation_files(account.gemini_dir), folders.roots(account.gemini_dir)
    if not roots:
        yield Finding("folders", "note", f"No conversations in {account.gemini_dir} yet.", "Send agy a prompt.")
    for root in roots:
        if not os.access(root, os.R_OK | os.X_OK):
            yield Finding("folders", "fail", f"{root} cannot be read.", "Give your user permission to read it.")
            continue
        here = sorted((path for path in files if os.path.dirname(path) == str(root)), key=lambda it: files[it].modified)
        sample = here[-_SAMPLE:]
        causes = Counter(filter(None, map(_why_unreadable, sample)))
        understood = f"; {len(sample) - causes.total()} of the newest {len(sample)} understood" if sample else ""
        yield Finding(
            "folders", "note" if causes else "ok", f"{root}: {formats.plural(len(here), 'conversation')}{understood}"
        )
        for cause, count in causes.items():
            said = f"{formats.plural(count, 'file')}: {cause}"
            if database.is_not_understood(cause):
                yield Finding("folders", "fail" if "format" in cause else "warn", said, _UPDATE)
            else:
                yield Finding("folders", "warn", said, "`agytui report` names them. The rest is read.")


def _why_unreadable(path: str) -> str:
    try:
        return "some rows could not be decoded" if Reader(path, outline=True).read().damaged_rows else ""
    except database.Unreadable as error:
        return str(error)


def check_status_line(account: Account) -> Iterator[Finding]:
    who, reading = f"account {account.name}", load_reading(account.id)
    if not is_connected(account.gemini_dir):
        yield Finding("status line", "warn", f"{who}: not connected, so no quota readings arrive.", _CONNECT)
    elif connection(account).needed:
        yield Finding("status line", "warn", f"{who}: it calls another copy of agytui, which may be gone.", _CONNECT)
    else:
        heard = f"last reading {formats.span(time.time() - reading.at)} ago" if reading.buckets else "no reading yet"
        yield Finding("status line", "ok", f"{who}: connected; {heard}")


def check_hook(account: Account) -> Iterator[Finding]:
    if not has_hook(account.gemini_dir):
        yield Finding("hook", "warn", "Not installed, so breakers cannot stop a turn in plain agy.", _CONNECT)
    elif plan_hook(account.gemini_dir).needed:
        yield Finding("hook", "warn", "It calls another copy of agytui, which may be gone.", _CONNECT)
    else:
        yield Finding("hook", "ok", "installed")


def check_credits(account: Account) -> Iterator[Finding]:
    if spends_credits(account.gemini_dir):
        yield Finding(
            "credits",
            "warn",
            f"account {account.name}: agy goes on with paid AI credits when the quota is spent.",
            "Unless you want that, turn off useG1Credits in agy's settings.json and useAiCredits in its config.json.",
        )
    else:
        yield Finding("credits", "ok", f"account {account.name}: paid credits are off")


def check_account(account: Account) -> Iterator[Finding]:
    number = account.name
    if account.trouble:
        halts = account.trouble in HALTING
        fix = f"Settle it in plain agy, then run `agytui account clear {number}`."
        fix = f"Run `agytui account login {number}`." if account.trouble == "signed_out" else fix
        said = f"account {number}: agy last reported {account.trouble.replace('_', ' ')}."
        yield Finding("sign-in", "fail" if halts else "warn", said, fix)
    try:
        check_provider(account)
    except Problem as problem:
        yield Finding.failed("sign-in", f"account {number}: {problem}", "Add it there.")
    secrets: tuple[tuple[Name, str, str], ...] = (
        ("API key", account.key_variable, f"key {number}"),
        ("proxy password", account.proxy_variable, f"proxy {number} ADDRESS --password"),
    )
    for name, variable, words in secrets:
        where = "its environment variable" if variable else "the keyring"
        try:
            if read_secret(account, name):
                yield Finding("keyring", "ok", f"account {number}: its {name} is in {where}")
        except Problem:
            fix = f"{'Set the variable' if variable else 'Unlock the keyring'}, or run `agytui account {words}`."
            yield Finding("keyring", "fail", f"account {number}: its {name} cannot be read from {where}.", fix)
    if account.proxy:
        yield Finding("proxy", "note", f"account {number} has a proxy of its own; --online tries it.")
