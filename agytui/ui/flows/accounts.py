"""Managing accounts, connecting them, and opening plain agy as one."""

import asyncio
from collections.abc import Iterator

from rich.text import Text

from agytui import formats
from agytui.accounts import manage, rules, wording
from agytui.accounts.launching import launch_for_terminal, run_on_terminal
from agytui.accounts.offers import offers
from agytui.accounts.pool import MAIN, Account, Kind, Pool, change_account, load_pool
from agytui.accounts.proxy import check_proxy
from agytui.accounts.readings import load_reading
from agytui.accounts.secrets import has_keyring
from agytui.accounts.sign_in import sign_in
from agytui.ui.dialogs import Choice, Dialog, Menu, Picker, Question
from agytui.ui.flows.desk import Desk
from agytui.ui.flows.driving import end_turn_first
from agytui.ui.lines import diff_line
from agytui.ui.panes.accounts import AccountsPane

_KINDS: dict[Kind, str] = {
    "personal": "Personal Google sign-in",
    "api-key": "Gemini API key",
    "enterprise": "Enterprise sign-in",
    "cloud": "Google Cloud, with gcloud's default credentials",
}
_SWITCH_KEYS: dict[str, rules.Switch] = {"u": "quota_refresh", "t": "automation", "o": "rotation"}


def _choices(account: Account, pool: Pool) -> Iterator[Choice]:
    added = account.id != MAIN
    yield Choice("+", "add another account")
    if added and account.kind != "cloud":
        yield Choice("s", "replace the key" if account.kind == "api-key" else "sign in")
    yield Choice("r", "rename")
    yield Choice("d", "disable" if account.enabled else "enable")
    yield Choice("p", "unpin" if pool.pinned == account.id else "pin: propose no other account")
    yield Choice("v", "go via a proxy")
    for key, name in _SWITCH_KEYS.items():
        yield Choice(key, f"turn {name} {'off' if getattr(account, name) else 'on'}: {rules.SWITCHES[name]}")
    if rules.halted(pool) == account:
        yield Choice("c", "go on: this is settled with Google")
    if added:
        yield Choice("x", "remove")


async def menu(desk: Desk) -> None:
    """For the account under the cursor, which is the active one unless the pane has the focus."""
    pool = load_pool()
    account = pool.listed[min(desk.dashboard.query_one(AccountsPane).cursor, len(pool.listed) - 1)]
    reading = load_reading(account.id)
    about = " · ".join(
        filter(None, (_KINDS[account.kind], reading.email, reading.plan, wording.settings(account, pool)))
    )
    match await desk.ask(Menu(account.name, [Text(about, "muted")], list(_choices(account, pool)))):
        case "+":
            await add(desk)
        case "s":
            await _let_go(desk, account)
            if account.kind == "api-key":
                await asyncio.to_thread(manage.set_key, account, *await _ask_secret(desk, "API key"))
            else:
                desk.tell(await sign_in(account, desk.terminal.lent))
        case "r":
            manage.rename(account, await desk.ask(Question("Rename", "Its new name:", account.name)))
        case "d":
            await _let_go(desk, account)
            change_account(account.id, enabled=not account.enabled)
        case "p":
            manage.pin(None if pool.pinned == account.id else account)
        case "v":
            await _set_proxy(desk, account)
        case "c":
            change_account(account.id, trouble="")
        case "x":
            await desk.confirm(f"Remove {account.name}?", "Its stored secrets go. Its conversations stay.", "remove")
            await _let_go(desk, account)
            desk.tell(await asyncio.to_thread(manage.remove, account))
        case key:
            await _toggle(desk, account, _SWITCH_KEYS[key])


async def add(desk: Desk) -> None:
    picked = await desk.ask(Picker("Add an account", [(kind, Text(name)) for kind, name in _KINDS.items()]))
    kind = next(kind for kind in _KINDS if kind == picked)
    name = await desk.ask(Question("Add an account", "A short name for it:"))
    secret = await _ask_secret(desk, "API key") if kind == "api-key" else ("", "")
    account = await asyncio.to_thread(manage.add, name, kind, *secret)
    if account.trouble:
        said = "agy's own sign-in takes over the terminal. Your main login is not touched."
        await desk.ask(Dialog(f"Added {account.name}", [Text(said)], [Choice("s", "sign in now")]))
        desk.tell(await sign_in(account, desk.terminal.lent))
    else:
        desk.tell(f"Added {account.name}.")


async def refresh(desk: Desk) -> None:
    pool = load_pool()
    if not pool.current.quota_refresh:
        rules.check_usable(pool, pool.current)
        await _toggle(desk, pool.current, "quota_refresh")
    desk.tell("Asking agy for quota…")
    await desk.supervisor.quota.refresh(pool.current)


async def plain_agy(desk: Desk) -> None:
    """With the open conversation, if there is one. Watching and indexing go on meanwhile."""
    account, link = load_pool().current, desk.driver.link
    await end_turn_first(desk, "Open plain agy?")
    launch = await launch_for_terminal(account)
    await desk.driver.close()
    if link.conversation:
        await link.bring(account)
    with desk.terminal.lent():
        await run_on_terminal(
            launch, *([f"--conversation={link.conversation}"] if link.conversation else []), cwd=link.workspace
        )


async def connect(desk: Desk) -> None:
    """Asks about the status line, then about the hook."""
    wanted = [offer for offer in offers() if offer.changes or offer.problem]
    if not wanted:
        desk.tell("Already connected.")
    for offer in wanted:
        if offer.problem:
            desk.tell(offer.problem, "warn")
            continue
        lines = [Text(f"{offer.about} `agytui disconnect` undoes this.")]
        for change in offer.changes:
            lines += [Text(), Text(formats.short_path(change.path), "bold")]
            lines += map(diff_line, change.diff())
        choices = [Choice("y", "make this change"), Choice("n", "not this one")]
        if await desk.ask(Dialog(f"Add our {offer.name} to agy?", lines, choices)) == "y":
            offer.apply()
            desk.dashboard.hide_welcome()
            desk.tell(f"Added the {offer.name}. It works when you next start agy.")


async def _let_go(desk: Desk, account: Account) -> None:
    """A running agy keeps the sign-in that it started with."""
    if account.id == load_pool().current.id:
        await end_turn_first(desk, account.name)
        await desk.driver.close()


async def _toggle(desk: Desk, account: Account, switch: rules.Switch) -> None:
    on, cap = not getattr(account, switch), None
    if on and rules.needs_warning(account):
        await desk.confirm(f"Turn on {switch} for {account.name}?", rules.RISK, "take the risk")
    if on and switch == "automation" and account.kind != "personal":
        question = "Unattended work stops at this many tokens in 24 hours:"
        cap = manage.parse_cap(await desk.ask(Question("Spending cap", question, str(account.spending_cap or "20M"))))
    manage.set_switches(account, {switch: on}, cap, lambda: True)
    desk.tell(f"{switch} is {'on' if on else 'off'} for {account.name}.")


async def _ask_secret(desk: Desk, what: str) -> tuple[str, str]:
    """The secret, for the keyring; or where there is none, the name of a variable."""
    if await asyncio.to_thread(has_keyring):
        return await desk.ask(Question(what, "It is kept in your system's keyring:", secret=True)), ""
    question = "This system has no keyring. The name of the environment variable that holds it:"
    return "", (await desk.ask(Question(what, question))).strip().removeprefix("$")


async def _set_proxy(desk: Desk, account: Account) -> None:
    question = "Such as http://user@host:port, without the password. Leave it empty for the system's proxy:"
    address = await desk.ask(Question("Proxy", question, account.proxy))
    secret = await _ask_secret(desk, "Proxy password") if "@" in address else ("", "")
    await _let_go(desk, account)
    account = await asyncio.to_thread(manage.set_proxy, account, address, *secret)
    if account.proxy:
        await check_proxy(account)
        desk.tell("The proxy works.")
