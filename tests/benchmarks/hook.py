"""The hook, the status line and the view, in a conversation of 5,000 steps. Each measure gives seconds."""

import json
import time
from functools import cache
from itertools import count

from agytui.supervisor.view import view_of
from tests.benchmarks.commands import bare_python
from tests.benchmarks.rows import OTHER, Row
from tests.benchmarks.setup import timed
from tests.continuity.chat import Chat
from tests.rig.rows import usage

_numbers = count(1)


@cache
def long_chat(bench):
    """One turn of reads, edits and changing failures, still open in its writer."""
    home = bench.folder / "guarded"
    (home / "shop").mkdir(parents=True)
    (home / "shop" / "cart.py").write_text("TEA = 450\n")
    chat = Chat(home / ".gemini" / "antigravity-cli" / "conversations" / "long.db", home / "shop")
    for _ in range(834):
        chat.read(content=f"{next(_numbers)}\n" + "TEA = 450\n" * 300)
        chat.edit()
        fail(chat)
    chat.reply(usage(1_000))
    call(bench, "hook", chat.payload)
    return chat


def fail(chat):
    chat.run(output='  File "cart.py", line 5, in total\n' * 40 + f"AssertionError: {next(_numbers)} != 0")


def call(bench, command, payload):
    return timed(bench.agytui, command, input=json.dumps(payload).encode(), env=bench.env(bench.folder / "guarded"))


def hook_after(step):
    async def measure(bench):
        step(chat := long_chat(bench))
        seconds, output = call(bench, "hook", chat.payload)
        assert not output
        return seconds

    return measure


def status_after(step):
    async def measure(bench):
        payload = {"conversation_id": "long", "quota": {"gemini-5h": {"remaining_fraction": 0.5}}}
        chat = long_chat(bench)
        time.sleep(1.1)  # until the last write has settled
        call(bench, "statusline", payload)
        step(chat, payload)
        seconds, line = call(bench, "statusline", payload | {"agent_state": "working"})
        assert b"of 256K" in line
        return seconds

    return measure


def new_quota(chat, payload):
    payload["quota"]["gemini-5h"]["remaining_fraction"] = 0.5 / (1 + next(_numbers))
    chat.reply(usage(1_000))


@cache
def as_read(bench):
    return long_chat(bench).conversation


async def view(bench):
    conversation = as_read(bench)
    started = time.perf_counter()
    view_of(conversation)
    return time.perf_counter() - started


def row(what, measure, target=None, place=OTHER):
    return Row(what, measure, "`python -c pass`", bare_python, target, rounds=15, place=place)


ROWS = [
    row("`hook`, 5,000 steps, after a read", hook_after(lambda chat: chat.read(content=str(next(_numbers)))), 8, 10),
    row("`hook`, 5,000 steps, after a failed test", hook_after(fail), 8, 10),
    row("`hook`, a turn's first call, with its checkpoint", hook_after(Chat.ask)),
    row("`statusline`, nothing new", status_after(lambda *_: None), 4, 9),
    row("`statusline`, new steps but no new model call", status_after(lambda chat, _: chat.edit()), 4, 9),
    row("`statusline`, a new model call and new quota", status_after(new_quota), 4, 9),
    row("Working out the panes, 5,000 steps", view),
]
