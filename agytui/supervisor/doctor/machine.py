"""agytui's own files, and what it needs of the system."""

import os
import platform
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import watchfiles

from agytui.accounts.proxy import split_proxy
from agytui.accounts.secrets import has_keyring
from agytui.config.loading import load
from agytui.config.schema import Config
from agytui.config.settings import all_settings, names_under
from agytui.config.values import suggest
from agytui.continuity.checkpoints import git
from agytui.errors import Problem
from agytui.ledger.store import ledgers_set_aside, open_ledger
from agytui.ledger.transactions import writing
from agytui.paths import config_path, data_dir
from agytui.supervisor.doctor.finding import Finding
from agytui.supervisor.otlp import missing_sdk
from agytui.system import files
from agytui.system.desktop import desktop_command

KeyCheck = Callable[[Config], list[str]]

_LITTLE_SPACE = 200 * 10**6


def check_release() -> Iterator[Finding]:
    system = f"{platform.system()} {platform.machine()}"
    yield Finding("agytui", "ok", f"{version('agytui')}, Python {platform.python_version()}, {system}")


def check_config(check_keys: KeyCheck) -> Iterator[Finding]:
    loaded = load()
    mistakes = [*loaded.mistakes, *check_keys(loaded.config)]
    yield from (Finding("settings", "fail", mistake, "Run `agytui config edit`.") for mistake in mistakes)
    if not mistakes:
        yield Finding("settings", "ok", f"{config_path()}: {len(loaded.sources) or 'none'} set")
    known = [setting.variable.lower() for setting in all_settings().values()]
    for name in os.environ:
        if name.lower().startswith(tuple(f"agytui_{it}_" for it in names_under(()))) and name.lower() not in known:
            advice = suggest(name, known)
            for variable in known:
                advice = advice.replace(variable, variable.upper())
            yield Finding("settings", "warn", f"The variable {name} is no setting.", advice)


def check_data() -> Iterator[Finding]:
    try:
        with open_ledger() as db, writing(db):
            pass
    except Problem as problem:
        yield Finding.failed("data", problem, "Set AGYTUI_DATA_DIR to a folder you can write to.")
        return
    if (free := shutil.disk_usage(data_dir()).free) < _LITTLE_SPACE:
        yield Finding("data", "warn", f"{data_dir()} has only {free // 10**6} MB free.", "Free some space.")
    else:
        yield Finding("data", "ok", str(data_dir()))
    for path in ledgers_set_aside():
        yield Finding("data", "note", f"A damaged ledger is kept as {path}.", "Delete it if you do not need it.")


def check_keyring() -> Iterator[Finding]:
    if has_keyring():
        yield Finding("keyring", "ok", "available")
    else:
        fix = "For an API key or a proxy password, install and unlock one, or name a variable with --env."
        yield Finding("keyring", "note", "None is available. Personal sign-ins need none.", fix)


def check_system_proxy() -> Iterator[Finding]:
    names = [name for name in ("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy") if os.environ.get(name)]
    for name in names:
        try:
            split_proxy(os.environ[name])
            yield Finding("proxy", "ok", f"{name} is set, and agy honours it")
        except Problem as problem:
            yield Finding("proxy", "warn", f"{name} is not an address that agy is known to take.", str(problem))
    if not names and (os.environ.get("ALL_PROXY") or os.environ.get("all_proxy")):  # noqa: SIM112
        yield Finding("proxy", "warn", "Only ALL_PROXY is set, which agy may ignore.", "Set HTTPS_PROXY as well.")
    elif not names:
        yield Finding("proxy", "ok", "none in the environment")


def check_git() -> Iterator[Finding]:
    try:
        yield Finding("git", "ok", git.check_version())
    except (Problem, OSError) as problem:
        fix = "Install or update git, or run `agytui config set checkpoints.enabled false`."
        yield Finding("git", "warn" if load().config.checkpoints.enabled else "note", str(problem), fix)


def check_watches() -> Iterator[Finding]:
    """By setting one, since the limits alone do not tell how many are left."""
    most = files.watch_limits()
    limits = f"; the limits are {most[0]} watches and {most[1]} watchers" if most else ""
    folder = Path(__file__).parent
    try:
        with closing(watchfiles.watch(folder, rust_timeout=1, step=1, yield_on_timeout=True, recursive=False)) as watch:
            next(watch)
        yield Finding("file watches", "ok", f"available{limits}")
    except (OSError, RuntimeError):
        fix = "Close programs that watch many files"
        if most:
            fix += f", or run `{files.MORE_WATCHES}`"
        yield Finding("file watches", "warn", f"None is left, so the dashboard polls and lags{limits}.", f"{fix}.")


def check_notifications() -> Iterator[Finding]:
    config = load().config
    local, has_desktop = config.notifications.local, bool(desktop_command(""))
    if local == "desktop" and not has_desktop:
        fix = 'Install notify-send, or set notifications.local to "terminal".'
        yield Finding("notifications", "warn", "There is no desktop to show them, so the terminal does.", fix)
    else:
        how = ("desktop" if has_desktop else "terminal") if local == "auto" else local
        yield Finding("notifications", "ok", f"{how}, and a webhook" if config.notifications.webhook else how)
    if config.otlp.endpoint and (advice := missing_sdk()):
        yield Finding.failed("export", advice)
    elif config.otlp.endpoint:
        yield Finding("export", "ok", "OTLP is on")
