"""Records conversations with Google's engine. What the scripted model billed is the truth that tests compare with."""

import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from agytui.conversations.model import Usage
from agytui.demo import shop
from agytui.demo.answers import Answer, Refusal, edit, read, run, use, write
from agytui.demo.engine import engine
from agytui.demo.model import ScriptedModel

TESTS = f'"{sys.executable}" -B -m unittest'
HOSTILE = "\x1b]0;owned\x07\x1b]52;c;b3duZWQ=\x07\x1b[2J\x9b31m [/oops] [@click=app.quit]x[/] <b>plain</b> 完成"
COMPACT_AT = 60_000


@dataclass
class Recording:
    path: Path
    billed: list[Usage]
    replies: int

    @property
    def totals(self):
        usage = sum(self.billed, Usage())
        return {
            "input": usage.input,
            "cache_read": usage.cache_read,
            "output": usage.output,
            "thinking": usage.thinking,
        }


def fix(folder):
    cart = folder / "cart.py"
    yield Answer(thought="Look at the cart first.", tool=read(cart), thinking_tokens=900)
    yield Answer(tool=edit(cart, "// 100", "// 10"))
    yield Answer(tool=run(TESTS, folder))
    yield Answer(tool=edit(cart, "// 10", "// 100"))
    yield Answer(tool=run(TESTS, folder))
    yield Answer("Fixed `total`. **Tests pass.**")
    yield Answer(tool=write(folder / "NOTES.md", "# Notes\n\nIt adds.\n"))
    yield Answer("Wrote the notes.")


def long(folder):
    for number, name in enumerate(shop.DEPARTMENTS[:9]):
        yield Answer(tool=read(folder / "catalog" / f"{name}.py"), cache_miss=number == 2)
    yield Answer("Read them all.")


def loop(folder):
    for attempt in range(4):
        yield Answer(tool=write(folder / "cart.py", "\n" * attempt + "def total(*a, **k):\n    return 1 / 0\n"))
        yield Answer(tool=run(TESTS, folder))
    yield Answer("I give up.")


def wall(folder):
    yield Answer(tool=read(folder / "cart.py"))
    while True:
        yield Refusal(429, "RESOURCE_EXHAUSTED", "Individual quota reached. Resets in 2h13m7s.")


def retry(folder):
    yield Refusal(503, "UNAVAILABLE", "No capacity available for this model.")
    yield Answer("Done after a retry. The log said 429: quota reached. Resets in 1h0m0s.")


def awkward(folder):
    (folder / "odd.txt").write_text(HOSTILE, encoding="utf-8")
    yield Answer(thought=HOSTILE, tool=write(folder / "说明 [v2].md", HOSTILE + "\n"))
    yield Answer(tool=read(folder / "odd.txt"))
    yield Answer(tool=read(folder / "[red]missing.py"))
    yield Answer(HOSTILE)


def subagent(folder):
    yield Answer(tool=use("invoke_subagent", Subagents=[{"TypeName": "self", "Role": "Reader", "Prompt": "Read it."}]))
    while True:
        yield Answer("Nothing more.")


SCENARIOS = {
    fix: ["Fix the cart.", "Write that down."],
    long: ["Read the catalog."],
    loop: ["Make it pass."],
    wall: ["Refactor the cart."],
    retry: ["Look around."],
    awkward: [f"[red]请[/red] {HOSTILE}"],
    subagent: ["Delegate it."],
}


async def record(home, scenario, prompts):
    folder = home / "shop"
    shop.build_shop(folder)
    answers, billed, summaries = scenario(folder), [], []

    async def script(request):
        if request.wants_summary:
            summaries.append(request)
            return Answer("<summary>Read **some** catalog files.</summary>")
        return next(answers)

    async with engine(ScriptedModel("gemini-4-carbon", script, billed.append), home, folder, None, COMPACT_AT) as agent:
        for prompt in prompts:
            with suppress(*[Exception] * (scenario is wall)):
                await (await agent.chat(prompt)).text()
    return Recording(next(home.glob(".gemini/*/conversations/*.db")), billed, len(billed) - len(summaries))


async def record_all(folder):
    return {s.__name__: await record(folder / s.__name__, s, prompts) for s, prompts in SCENARIOS.items()}
