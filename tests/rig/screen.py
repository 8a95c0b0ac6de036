"""Drives the dashboard without a terminal."""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path

from agytui.ui.app import Agytui


class Screen:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app
        self.press = pilot.press

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def until(self, condition, seconds=30):
        try:
            async with asyncio.timeout(seconds):
                while not condition():
                    await self.pilot.pause(0.02)
        except TimeoutError:
            raise AssertionError(f"still waiting, with this on the screen:\n{self.text}") from None

    async def shows(self, *parts, seconds=30):
        await self.until(lambda: all(part in self.text for part in parts), seconds)

    async def hides(self, part):
        await self.until(lambda: part not in self.text)


@asynccontextmanager
async def dashboard(size=(120, 40), workspace=None, **options):
    async with Agytui(workspace or Path.home(), **options).run_test(size=size, notifications=True) as pilot:
        screen = Screen(pilot)
        await screen.until(lambda: pilot.app.scene.found and pilot.app.scene.survey.accounts)
        yield screen
