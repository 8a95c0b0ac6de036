"""`agytui run`"""

import asyncio
import signal
import sys
from pathlib import Path

import click

from agytui import formats
from agytui.accounts import rules
from agytui.accounts.pool import Account, load_pool
from agytui.accounts.secrets import mask_secrets
from agytui.agy.outcomes import Kind, Outcome
from agytui.agy.print_mode import MODES
from agytui.agy.session import Nobody
from agytui.cli.lookup import read_conversation
from agytui.cli.output import json_option, print_json, warn
from agytui.cli.prompt_argument import account_option, folder_option, read_prompt
from agytui.conversations.model import Reply
from agytui.supervisor.driving.driver import Driver
from agytui.supervisor.driving.unattended_plan import clear
from agytui.supervisor.events import Event, Noticed, Streamed
from agytui.supervisor.leftovers import clear_leftovers
from agytui.supervisor.planner import record_outcome
from agytui.system import processes

EXIT_CODES: dict[Kind, int] = {
    "done": 0,
    "quota": 3,
    **dict.fromkeys(("capacity", "network", "silence"), 4),
    **dict.fromkeys(("signed_out", "eligibility", "verification", "suspension"), 5),
    "denied": 6,
    **dict.fromkeys(("crash", "empty", "unknown_conversation", "error"), 7),
    "tripped": 8,
    "cancelled": 130,
}


class _Script(Nobody):
    """Stands where the person would, and keeps agy's answer."""

    def __init__(self, credits: bool) -> None:
        self.response = ""
        self._credits = credits

    async def allows_credits(self, account: Account) -> bool:
        if not self._credits:
            warn("Pass --credits to allow paid credits.")
        return self._credits

    def take(self, event: Event) -> None:
        if isinstance(event, Noticed) and event.happening.level != "info":
            warn(event.happening.text)
        elif isinstance(event, Streamed):
            self.response = "\n\n".join(s.text.strip() for s in event.steps if isinstance(s, Reply) and s.text.strip())


@click.command("run")
@click.argument("prompt")
@account_option
@folder_option
@click.option("--conversation", metavar="ID", help="Go on with this conversation.")
@click.option("--model", metavar="SLUG", help="As `agy models` lists it.")
@click.option("--mode", type=click.Choice(MODES), help="With auto, agy runs the commands that it finds safe.")
@click.option("--wait", is_flag=True, help="At a quota wall with no other way on, wait up to five hours for the reset.")
@click.option("--credits", is_flag=True, help="Go ahead although agy is set to spend paid credits.")
@click.option("--force", is_flag=True, help="Send it even if pre-flight finds that it does not fit.")
@json_option
def command(
    prompt: str,
    account: str | None,
    folder: Path | None,
    conversation: str | None,
    model: str | None,
    mode: str | None,
    wait: bool,
    credits: bool,
    force: bool,
    as_json: bool,
) -> None:
    """Run one supervised turn without the screen. Needs automation.

    With - as PROMPT, it is read from standard input. The exit code is 3 for quota, 4 for a passing fault, 5 for a
    problem with the account, 6 for a denied tool, 7 for any other failed turn and 8 for a breaker or a budget.
    """
    pool, script = load_pool(), _Script(credits)
    mask_secrets(pool.accounts)
    clear_leftovers(folder or Path.cwd())
    driver = Driver(script.take, Path.cwd(), script, headless=True)
    driver.seat.own_account = pool.find(account) if account else pool.current
    rules.check_unattended(pool, driver.seat.own_account, 0)
    text, earlier = read_prompt(prompt), read_conversation(conversation) if conversation else None

    async def supervise() -> Outcome:
        loop, account = asyncio.get_running_loop(), driver.seat.account()
        if earlier:
            await driver.resume(earlier)
        driver.link.workspace = folder.resolve() if folder else driver.link.workspace
        cleared = clear(text, account, driver.link.workspace, earlier, model or "")
        if cleared.refusal and not (force or (cleared.at_wall and (wait or credits or account.rotation))):
            return Outcome("quota" if cleared.at_wall else "tripped", f"Nothing was sent. {cleared.refusal}")
        for note in cleared.notes:
            warn(note)
        driver.link.wanted = {name: value for name, value in (("model", cleared.model), ("mode", mode)) if value}
        for number in (signal.SIGINT, *processes.STOP_SIGNALS):
            signal.signal(number, lambda *_: asyncio.run_coroutine_threadsafe(driver.cancel(), loop))
        try:
            ended = await driver.submit(text, longest_wait=5 * formats.HOUR if wait else 0)
        finally:
            await driver.close()
        assert ended
        record_outcome(cleared.entry, driver.link.conversation, ended.kind)
        return ended

    outcome = asyncio.run(supervise())
    if as_json:
        print_json(
            {
                "outcome": outcome.kind,
                "message": outcome.message or None,
                "response": script.response,
                "conversation": driver.link.conversation or None,
                "account": driver.seat.account().name,
                "resets_at": formats.rfc3339(outcome.resets_at),
            }
        )
    elif script.response:
        click.echo(script.response)
    if outcome.kind != "done":
        warn(str(outcome))
    sys.exit(EXIT_CODES[outcome.kind])
