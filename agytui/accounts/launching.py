"""Starts agy as an account: its folder, its sign-in and its proxy, and nothing of any other."""

import asyncio
import os
import signal
from pathlib import Path

from agytui.accounts.folder import share_customisations
from agytui.accounts.pool import MAIN, PLAIN_AGY, Account, load_accounts
from agytui.accounts.proxy import proxy_url
from agytui.accounts.secrets import read_secret
from agytui.agy import versions
from agytui.agy.process import Launch, find_program, version_of
from agytui.agy.queries import TOKENS_APART, keeps_tokens_apart
from agytui.agy.settings import setting, settings_path
from agytui.errors import Problem

_KEY_VARIABLES = ("GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GEMINI_BASE_URL")
_CLOUD_VARIABLES = (
    "AGY_ADC_AUTH",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "GOOGLE_CLOUD_PROJECT",
    "GOOGLE_CLOUD_QUOTA_PROJECT",
    "GOOGLE_CLOUD_LOCATION",
    "GOOGLE_GENAI_USE_VERTEXAI",
)
_KEPT = {"api-key": _KEY_VARIABLES[2:], "cloud": _CLOUD_VARIABLES, "enterprise": _CLOUD_VARIABLES[1:], "personal": ()}


async def launch_for(account: Account) -> Launch:
    program, env = find_program(), await asyncio.to_thread(environment, account)
    version = await version_of(program, environment(PLAIN_AGY))
    check_provider(account)
    if account.id == MAIN:
        return Launch(program, version, account.gemini_dir, (), env)
    if version < versions.SEPARATE_SIGN_INS:
        raise Problem(
            f"agy {versions.dotted(version)} cannot keep accounts apart, and would use or replace your main login. "
            f"Run `agy update` to get {versions.dotted(versions.SEPARATE_SIGN_INS)} or later."
        )
    share_customisations(account)
    env["AGY_CLI_FORCE_FILE_TOKEN_STORAGE"] = "true"
    return Launch(program, version, account.gemini_dir, (f"--gemini_dir={account.gemini_dir}",), env)


async def launch_for_terminal(account: Account) -> Launch:
    """For a run in which the person can sign in or out, which must not reach their main login."""
    launch = await launch_for(account)
    await check_apart(account, launch)
    return launch


async def check_apart(account: Account, launch: Launch, log: str = "") -> None:
    """Or an added account would silently be the main one. A `log` that says so spares asking."""
    if account.id != MAIN and TOKENS_APART not in log and not await keeps_tokens_apart(launch):
        raise Problem(
            "This agy did not confirm that it keeps sign-ins apart, so it was not used. Your main login is safe."
        )


async def run_on_terminal(launch: Launch, *arguments: str, cwd: Path, log: Path | None = None) -> int:
    """Hand the terminal to agy until it exits. Ctrl+C is then agy's alone."""
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        process = await asyncio.create_subprocess_exec(*launch.command(arguments, log), cwd=cwd, env=launch.env)
        try:
            return await process.wait()
        except asyncio.CancelledError:
            process.terminate()
            raise
    except OSError as error:
        raise Problem(f"Cannot start agy: {error.filename or launch.program}: {error.strerror}") from error
    finally:
        signal.signal(signal.SIGINT, previous)


def check_provider(account: Account) -> None:
    """agy uses a key only with this setting. Without it, it would use a personal sign-in, with other rules."""
    path = settings_path(account.gemini_dir)
    uses_key = setting(account.gemini_dir, "modelProvider") == "gemini"
    if account.kind == "api-key" and not uses_key:
        raise Problem(f'{path} lacks "modelProvider": "gemini", so agy would not use the key.')
    if account.kind == "personal" and uses_key:
        raise Problem(
            f"agy is set to use an API key, but {account.name} counts as a personal sign-in. "
            f"Run `agytui account key {account.name} --env GEMINI_API_KEY`."
        )


def environment(account: Account) -> dict[str, str]:
    named = {variable for other in load_accounts() for variable in (other.key_variable, other.proxy_variable)}
    dropped = {*_KEY_VARIABLES, *_CLOUD_VARIABLES, *map(str.upper, named)} - {*_KEPT[account.kind]}
    env = {name: value for name, value in os.environ.items() if name.upper() not in dropped}  # as Windows reads them
    if account.kind == "api-key":
        env["GEMINI_API_KEY"] = read_secret(account, "API key")
    if account.kind == "cloud":
        env["AGY_ADC_AUTH"] = "true"
    if account.proxy:
        env |= dict.fromkeys(("HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy"), proxy_url(account))
    return env
