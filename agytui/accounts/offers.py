"""What `connect` can add to agy, each of which the person can take without the other."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from agytui.accounts.folder import connection_changes
from agytui.accounts.pool import PLAIN_AGY, load_accounts
from agytui.agy.connect import plan_disconnect
from agytui.agy.hook_file import plan_hook, plan_unhook
from agytui.agy.settings import Change
from agytui.errors import Problem

Part = Literal["statusline", "hook"]

_WORDS: dict[Part, tuple[str, str]] = {
    "statusline": ("status line", "Quota readings reach agytui through it. One that you already have keeps working."),
    "hook": (
        "hook",
        "In turns that you run in agy itself, it saves a checkpoint first, stops a loop, and after a compaction adds "
        "a short note for the agent on the files that it changed.",
    ),
}
_WITHOUT: dict[Part, str] = {
    "statusline": "Without it, agy sends no quota readings. One of your own is put back.",
    "hook": "Without it, turns that you run in agy itself get no checkpoint, and a loop is not stopped.",
}


class Offer(NamedTuple):
    part: Part
    name: str
    about: str
    changes: list[Change]
    """Empty if there is nothing to do, or a problem."""
    problem: str = ""

    def apply(self) -> None:
        for change in self.changes:
            change.apply()


def offers() -> list[Offer]:
    """One hook serves every account, since the added ones link the main one's `config` folder."""
    return [
        _offer("statusline", connection_changes),
        _offer("hook", lambda: [plan_hook(PLAIN_AGY.gemini_dir)]),
    ]


def withdrawals() -> list[Offer]:
    found = [
        _offer("statusline", lambda: [plan_disconnect(account.gemini_dir) for account in load_accounts()]),
        _offer("hook", lambda: [plan_unhook(PLAIN_AGY.gemini_dir)]),
    ]
    return [offer._replace(about=_WITHOUT[offer.part]) for offer in found]


def _offer(part: Part, plan: Callable[[], list[Change]]) -> Offer:
    try:
        return Offer(part, *_WORDS[part], [change for change in plan() if change.needed])
    except Problem as problem:
        return Offer(part, *_WORDS[part], [], str(problem))
