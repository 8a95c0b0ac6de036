"""An added account's own `.gemini` folder, which shares the person's rules, skills and MCP servers."""

import os
from pathlib import Path

from agytui.accounts.pool import MAIN, PLAIN_AGY, Account, load_pool
from agytui.agy.connect import is_connected, plan_connect, settings_without_us
from agytui.agy.settings import Change, read_settings, settings_path
from agytui.errors import Problem
from agytui.paths import private_dir
from agytui.system import files

# Relative to the home folder. agy saves a file by renaming, which would break a link, so settings are copied.
_LINKED = (".gemini/config", ".gemini/GEMINI.md", ".gemini/antigravity-cli/skills", ".agents")
_NOT_INHERITED = ("modelprovider", "useg1credits", "gcp", "custommodelsconfig", "sandboxproxy", "model")


def connection_changes() -> list[Change]:
    return [change for account in load_pool().listed if (change := connection(account)).needed]


def connection(account: Account) -> Change:
    return plan_connect(account.gemini_dir, *(() if account.id == MAIN else ("--account", account.id)))


def create_folder(account: Account) -> None:
    """It starts with the person's settings, permission rules included, and is connected if their own sign-in is."""
    main = PLAIN_AGY.gemini_dir
    settings = {key: value for key, value in settings_without_us(main).items() if key.lower() not in _NOT_INHERITED}
    if account.kind == "api-key":
        settings["modelProvider"] = "gemini"
    private_dir("accounts", account.id, ".gemini", "antigravity-cli", "conversations")
    path = settings_path(account.gemini_dir)
    Change(path, read_settings(path), settings).apply()
    if is_connected(main):
        connection(account).apply()
    share_customisations(account)


def share_customisations(account: Account) -> None:
    """Done before each launch, since the person may have added or removed some. A dangling link breaks agy."""
    try:
        for name in _LINKED:
            theirs, link = Path.home() / name, account.gemini_dir.parent / name
            if os.path.lexists(link) and not link.exists():
                link.unlink()
            if theirs.exists() and not (link.exists() and link.samefile(theirs)):
                if link.exists():  # agy made its own in the meantime
                    link.rename(link.with_name(f"{link.name}.own-{os.urandom(3).hex()}"))
                link.parent.mkdir(parents=True, exist_ok=True)
                files.link(link, theirs)
    except OSError as error:
        raise Problem(f"Cannot link your rules and skills into {account.name}: {error.strerror}") from error
