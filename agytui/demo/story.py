"""The demo: three turns on a little shop, played as if the person were running plain agy in another terminal."""

import asyncio
import sys
from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from agytui.accounts.pool import PLAIN_AGY
from agytui.continuity import trips
from agytui.conversations.model import Usage
from agytui.demo import shop
from agytui.demo.answers import Answer, Request, edit, read, run, write
from agytui.demo.engine import engine
from agytui.demo.model import ScriptedModel
from agytui.demo.stage import report_quota
from agytui.demo.standin import quota
from agytui.demo.standin.control import changing

MODEL = "gemini-4-carbon"
PROMPTS = (
    "Check the catalog for bad prices.",
    "Move pricing out of cart.py, and keep the tests green.",
    "Add 20% tax to every total.",
)
SUMMARY = """<summary>
**Goal:** check every catalog file for bad prices.

- Read the first departments, from `audio` on. Every price is a whole number of cents.
- Still to do: the remaining departments, then report.
</summary>"""
FINDINGS = "All **24 departments** are clean: every price is a positive whole number of cents."
PRICING = '''"""What things cost."""

PRICES = {"tea": 450, "mug": 1200}


def discounted(cents, percent):
    return cents - cents * percent // 10
'''
RESULT = """Pricing now lives in `pricing.py`, and **both tests pass**.

- `cart.total` only adds things up.
- The failure was mine: I divided by 10 instead of 100.

```python
def discounted(cents, percent):
    return cents - cents * percent // 100
```"""

STUCK = """I am going round in circles, and the tests still fail.

*In this demo, `T` shows the trip and restores the files, `h` hands the work to a fresh conversation, and `i` takes a
prompt of your own.*"""
TAXED = ("int({} * 1.2)", "round({} * 1.2)", "{} * 120 // 100")


class Story:
    def __init__(self, home: Path, speed: float) -> None:
        self._home = home
        self._shop = home / "src" / "shop"
        self._speed = speed
        self._answers = self._script()
        self._gemini_dir = home / ".gemini"
        self._billed = asyncio.Event()

    async def play(self) -> None:
        shop.build_shop(self._shop)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._report_quota())
            async with engine(ScriptedModel(MODEL, self._answer, self._bill), self._home, self._shop) as agent:
                for prompt in PROMPTS:
                    await asyncio.to_thread(trips.save, self._shop, f"before: {prompt}", "")  # as the hook would
                    await (await agent.chat(prompt)).text()
                    await self._pause(4 if prompt == PROMPTS[1] else 1.5)

    def _script(self) -> Iterator[tuple[float, Answer]]:
        """Each answer, with the seconds that the model takes over it."""
        cart, pricing = self._shop / "cart.py", self._shop / "pricing.py"
        tests = run("python -B -m unittest", self._shop)
        plan = "There are 24 departments. I should read them all rather than sample."
        for number, name in enumerate(shop.DEPARTMENTS):
            catalog = read(self._shop / "catalog" / f"{name}.py")
            thought, tokens = ("", 40) if number else (plan, 1400)
            yield 0.25, Answer(thought=thought, tool=catalog, thinking_tokens=tokens, cache_miss=number == 9)
        yield 0.5, Answer(self._typed(FINDINGS))
        plan = "Prices and the discount rule belong together. cart.py should only add things up."
        yield 1.5, Answer(thought=plan, tool=read(cart), thinking_tokens=3100)
        yield 1, Answer(tool=write(pricing, PRICING))
        yield 1, Answer(tool=edit(cart, 'PRICES = {"tea": 450, "mug": 1200}', "from pricing import PRICES, discounted"))
        yield 1, Answer(tool=edit(cart, "cents - cents * discount // 100", "discounted(cents, discount)"))
        yield 1, Answer(tool=tests)
        plan = "A 25% discount took off 250%. The divisor is wrong."
        yield 2, Answer(thought=plan, tool=edit(pricing, "percent // 10", "percent // 100"), thinking_tokens=900)
        yield 1, Answer(tool=tests)
        yield 0.5, Answer(self._typed(RESULT))
        untaxed = old = "discounted(cents, discount)"
        for attempt in TAXED:
            yield 0.6, Answer(tool=edit(cart, f"return {old}", f"return {(old := attempt.format(untaxed))}"))
            yield 0.6, Answer(tool=tests)
        yield 0.3, Answer(STUCK)

    async def _answer(self, request: Request) -> Answer:
        seconds, answer = (5, Answer(SUMMARY)) if request.wants_summary else next(self._answers)
        await self._pause(seconds)
        return answer

    async def _typed(self, text: str) -> AsyncIterator[str]:
        for start in range(0, len(text), 6):
            yield text[start : start + 6]
            await self._pause(0.08)

    async def _pause(self, seconds: float) -> None:
        await asyncio.sleep(seconds / self._speed)

    def _bill(self, usage: Usage) -> None:
        with changing(self._gemini_dir) as control:
            quota.drain(control, MODEL, usage)
        self._billed.set()

    async def _report_quota(self) -> None:
        """Call the status line as agy would."""
        while True:
            await asyncio.to_thread(report_quota, PLAIN_AGY)
            await self._pause(1)
            await self._billed.wait()
            self._billed.clear()


async def _play_until_input_ends(speed: float) -> None:
    playing = asyncio.create_task(Story(Path.home(), speed).play())
    await asyncio.to_thread(sys.stdin.read)
    if playing.done():
        playing.result()


if __name__ == "__main__":
    asyncio.run(_play_until_input_ends(float(sys.argv[1])))
