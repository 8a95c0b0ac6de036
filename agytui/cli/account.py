"""`agytui account`"""

import asyncio
import sys
from typing import get_args

import click

from agytui.accounts import manage, rules, wording
from agytui.accounts.launching import launch_for_terminal
from agytui.accounts.pool import Account, Kind, change_account, load_pool
from agytui.accounts.proxy import check_proxy, split_proxy
from agytui.accounts.readings import load_reading
from agytui.accounts.refresh import refresh_quota
from agytui.accounts.sign_in import sign_in
from agytui.cli.output import json_option, print_json, print_table
from agytui.errors import Problem
from agytui.system import processes

named = click.argument("account", metavar="NAME", callback=lambda _context, _argument, name: load_pool().find(name))
variable_option = click.option(
    "--env",
    "variable",
    default="",
    metavar="VARIABLE",
    help="Read it from this variable at each launch, not from the keyring.",
)


def _secret(what: str) -> str:
    """Never from an argument, which other users of the machine can see."""
    typed: str = click.prompt(what, hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
    return typed.strip()


@click.group("account")
def command() -> None:
    """Manage your accounts. NAME is an account's name or number."""


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the accounts and their switches."""
    pool = load_pool()
    if as_json:
        print_json(
            {
                "accounts": [
                    _as_json(a) | {"active": a == pool.current, "pinned": a.id == pool.pinned} for a in pool.listed
                ]
            }
        )
        return
    rows = (
        (
            f"{'▶' if a == pool.current else ' '} {n}",
            a.name,
            a.kind,
            load_reading(a.id).email,
            wording.settings(a, pool),
        )
        for n, a in enumerate(pool.listed, 1)
    )
    print_table(("", "Name", "Kind", "E-mail", "Settings"), rows, text_columns=5)


def _as_json(account: Account) -> dict[str, object]:
    reading = load_reading(account.id)
    return {
        **{key: getattr(account, key) for key in ("name", "kind", "enabled", *rules.SWITCHES)},
        **{key: getattr(account, key) or None for key in ("trouble", "spending_cap", "proxy")},
        "email": reading.email or None,
        "plan": reading.plan or None,
        "gemini_dir": str(account.gemini_dir),
    }


@command.command()
@click.argument("name")
@click.option("--kind", type=click.Choice(get_args(Kind), case_sensitive=False), default="personal", show_default=True)
@variable_option
def add(name: str, kind: Kind, variable: str) -> None:
    """Add an account. An API key is asked for, or read from standard input."""
    if variable and kind != "api-key":
        raise click.UsageError("--env goes with --kind api-key.")
    account = manage.add(name, kind, _secret("API key") if kind == "api-key" and not variable else "", variable)
    next_step = f" Sign in with `agytui account login {account.name}`." if account.trouble else ""
    click.echo(f"Added {account.name}.{next_step}")


@command.command()
@named
def login(account: Account) -> None:
    """Sign in, through agy's own flow."""
    click.echo(asyncio.run(sign_in(account)))


@command.command()
@named
@variable_option
def key(account: Account, variable: str) -> None:
    """Replace an API key, or declare that your main agy uses one."""
    manage.set_key(account, "" if variable else _secret("API key"), variable)


@command.command()
@click.argument("kind", type=click.Choice(("personal", "enterprise", "cloud"), case_sensitive=False))
def main_is(kind: Kind) -> None:
    """Say how your own agy signs in. For an API key, use `key`."""
    manage.declare_main(kind)


@command.command()
@named
def use(account: Account) -> None:
    """Make it the active account."""
    manage.use(account)


@command.command()
@named
@click.argument("new_name")
def rename(account: Account, new_name: str) -> None:
    """Give it another name."""
    manage.rename(account, new_name)


@command.command()
@named
def enable(account: Account) -> None:
    """Let it take prompts again."""
    change_account(account.id, enabled=True)


@command.command()
@named
def disable(account: Account) -> None:
    """Keep it from taking prompts or being proposed."""
    change_account(account.id, enabled=False)


@command.command()
@named
@click.confirmation_option("--yes", "-y", prompt="Remove this account and its stored secrets?")
def remove(account: Account) -> None:
    """Remove it. Its conversations stay."""
    click.echo(manage.remove(account))


@command.command()
@named
def pin(account: Account) -> None:
    """Have no other account proposed at a quota wall."""
    manage.pin(account)


@command.command()
def unpin() -> None:
    """Let any account be proposed."""
    manage.pin(None)


@command.command("set")
@named
@click.option("--quota-refresh/--no-quota-refresh", default=None, help=f"May {rules.SWITCHES['quota_refresh']}.")
@click.option("--automation/--no-automation", default=None, help=f"May use {rules.SWITCHES['automation']}.")
@click.option("--rotation/--no-rotation", default=None, help=f"May {rules.SWITCHES['rotation']}.")
@click.option("--cap", metavar="TOKENS", help="Stop unattended work at this many tokens in 24 hours, such as 20M.")
@click.option("--accept-risk", is_flag=True, help="Show Google's position without waiting for an answer.")
def set_(account: Account, cap: str | None, accept_risk: bool, **given: bool | None) -> None:
    """Turn its switches on or off."""
    switches = {name: value for name in rules.SWITCHES if (value := given[name]) is not None}
    if not switches and cap is None:
        raise click.UsageError("Name a switch or a cap.")

    def accepts() -> bool:
        click.echo(rules.RISK + "\n")
        return accept_risk or click.confirm("Turn it on all the same?")

    manage.set_switches(account, switches, None if cap is None else manage.parse_cap(cap), accepts)


@command.command()
@named
@click.argument("address", required=False)
@click.option("--password", "has_password", is_flag=True, help="Ask for its password, or read it from standard input.")
@variable_option
@click.option("--none", is_flag=True, help="Go back to the system's proxy.")
def proxy(account: Account, address: str | None, has_password: bool, variable: str, none: bool) -> None:
    """Give it a proxy such as http://user@host:port, and check that it works. With no ADDRESS, only check."""
    if address and split_proxy(address)[1]:
        raise Problem("Leave the password out of the address, where other users can see it, and pass --password.")
    if address or none:
        account = manage.set_proxy(account, address or "", _secret("Proxy password") if has_password else "", variable)
    if not none:
        asyncio.run(check_proxy(account))
        click.echo("The proxy works.")


@command.command()
@named
def refresh(account: Account) -> None:
    """Ask agy for its quota. Needs quota_refresh."""
    asyncio.run(refresh_quota(account))


@command.command()
@named
def clear(account: Account) -> None:
    """Let agytui go on, once a suspension or a verification is settled with Google."""
    change_account(account.id, trouble="")


@command.command("exec", context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
@named
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def exec_(account: Account, arguments: tuple[str, ...]) -> None:
    """Open plain agy as this account. ARGUMENTS go to agy."""
    launch = asyncio.run(launch_for_terminal(account))
    processes.become(launch.command(arguments[1:] if arguments[:1] == ("--",) else arguments), launch.env)
