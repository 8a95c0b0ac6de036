"""Keeps the outlook and the advice on the typed prompt current, off the event loop."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path

from agytui.accounts.pool import Account
from agytui.config.loading import current_config
from agytui.continuity.classifier.tasks import is_command
from agytui.continuity.planning.advice import Advice
from agytui.continuity.planning.outlook import Outlook
from agytui.conversations.database import Unreadable
from agytui.conversations.model import Conversation
from agytui.conversations.reader import Reader
from agytui.supervisor import planner
from agytui.ui.scene import Scene

_LEDGER_LAG, _UNSEEN_WORK = 3, 60
_TYPING_PAUSE = 0.08
_REST = 30
"""Times as long as a look-up took, before the next."""


class Advisor:
    def __init__(self, scene: Scene, typed: Callable[[], str], redraw: Callable[[], None]) -> None:
        """It puts what it finds in the scene, and then calls `redraw`."""
        self.outlook = Outlook()
        self.account = ""
        """Whose outlook it is."""
        self._scene = scene
        self._typed = typed
        self._redraw = redraw
        self._outdated = asyncio.Event()
        self._seen: object = None
        self._due = self._rested = 0.0

    async def run(self) -> None:
        await asyncio.gather(self._follow_outlook(), self._follow_typing())

    def reconsider(self) -> None:
        self._outdated.set()

    async def _follow_typing(self) -> None:
        while await self._outdated.wait():
            while self._outdated.is_set():
                self._outdated.clear()
                await asyncio.sleep(_TYPING_PAUSE)
            text, facts = self._typed(), self._scene.facts
            advice = await self.advise(text, facts.account) if facts and text.strip() and not is_command(text) else None
            if text == self._typed():
                self._scene.advice = advice
                self._redraw()

    async def _follow_outlook(self) -> None:
        while True:
            await self._keep_up()
            await asyncio.sleep(1 if self.account else _TYPING_PAUSE)

    async def _keep_up(self) -> None:
        """Look again if there is cause to."""
        scene, now = self._scene, time.monotonic()
        seen = (
            scene.facts,
            scene.viewed and scene.viewed.usage,
            scene.survey.subagents,
            scene.driving,
            scene.survey.pool,
        )
        changed = seen != self._seen
        if scene.facts is None or now < self._rested or not (changed or now >= self._due):
            return
        self._seen = seen
        await self.refresh(scene.facts.account)
        self._due = now + (_LEDGER_LAG if changed else _UNSEEN_WORK)
        self._rested = now + min(_REST * (time.monotonic() - now), _LEDGER_LAG)

    async def refresh(self, account: Account, *, usage: bool = False) -> Outlook:
        self.outlook = await asyncio.to_thread(lambda: planner.outlook(account, current_config(), usage=usage))
        self.account, self._scene.stocks = account.id, self.outlook.stocks
        self._redraw()
        self.reconsider()
        return self.outlook

    async def advise(self, prompt: str, account: Account, where: tuple[str, str, str, str] | None = None) -> Advice:
        """`where` is the workspace, the conversation's file, the model and the effort, if newer than the scene's."""
        driving = self._scene.driving
        workspace, path, model, effort = where or (driving.workspace, driving.path, driving.model, driving.effort)
        known = self.outlook if self.account == account.id else await self.refresh(account)

        def work() -> Advice:
            place = planner.place_in(self._conversation(path), account, model, effort)
            return planner.plan(prompt, Path(workspace), known, place)

        return await asyncio.to_thread(work)

    def _conversation(self, path: str) -> Conversation | None:
        viewed = self._scene.viewed
        if viewed and viewed.conversation.path == path:
            return viewed.conversation
        try:
            return Reader(path, outline=True).read() if path else None
        except Unreadable:
            return None
