"""Runs every check. Nothing is contacted unless `online` asks for it."""

import asyncio
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from agytui.accounts.pool import Pool, load_pool
from agytui.accounts.secrets import mask_secrets
from agytui.errors import Problem
from agytui.supervisor.doctor import accounts, machine, program
from agytui.supervisor.doctor.finding import Finding, safe_to_paste

_ORDER = ("agytui", "agy", "settings", "data", "accounts", "folders", "status line", "hook", "sign-in", "credits")


async def examine(check_keys: machine.KeyCheck, *, online: bool = False) -> list[Finding]:
    found = []
    try:
        pool = load_pool()
    except Problem as problem:
        found.append(Finding("accounts", "fail", str(problem), "Mend it, or move it aside and add the accounts again."))
        pool = Pool()
    else:
        found += [finding async for finding in program.check_agy()]
    # A name can tell who someone is, and every command takes the number in its place.
    for number, account in enumerate(pool.listed, 1):
        pool.change(account.id, name=str(number))
    found += await asyncio.to_thread(list, _local(pool, check_keys))
    for account in pool.listed if online else ():
        found += [finding async for finding in program.check_online(account)]
    order = list(dict.fromkeys((*_ORDER, *(finding.check for finding in found))))
    found.sort(key=lambda finding: order.index(finding.check))
    return [replace(finding, text=safe_to_paste(finding.text), fix=safe_to_paste(finding.fix)) for finding in found]


def _local(pool: Pool, check_keys: machine.KeyCheck) -> Iterator[Finding]:
    mask_secrets(pool.accounts)
    yield from machine.check_release()
    yield from machine.check_config(check_keys)
    yield from machine.check_data()
    yield from machine.check_keyring()
    yield from machine.check_system_proxy()
    yield from _reading_files("hook", accounts.check_hook(pool.accounts[0]))  # the other accounts share its folder
    for account in pool.listed:
        yield from _reading_files("folders", accounts.check_folders(account))
        yield from _reading_files("status line", accounts.check_status_line(account))
        yield from _reading_files("credits", accounts.check_credits(account))
        yield from accounts.check_account(account)
    yield from machine.check_git()
    yield from machine.check_watches()
    yield from machine.check_notifications()


def _reading_files(check: str, findings: Iterable[Finding]) -> Iterator[Finding]:
    """A file of agy's that cannot be read fails its check, and the other checks go on."""
    try:
        yield from findings
    except (Problem, OSError) as problem:
        yield Finding(check, "fail", str(problem), "Mend that file by hand; agytui does not rewrite it.")
