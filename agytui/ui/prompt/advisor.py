"""Keeps the outlook and the advice on the typed prompt current, off the event loop."""

import asyncio
import time
from pathlib import Path

from agytui.accounts.pool import Account
from agytui.config.loading import current_config
from agytui.continuity.advice import Advice
from agytui.continuity.habits import Sent
from agytui.continuity.outlook import Outlook
from agytui.conversations.database import Unreadable
from agytui.conversations.model import Conversation
from agytui.conversations.reader import Reader
from agytui.supervisor import planner
from agytui.ui.scene import Scene

_LEDGER_LAG, _UNSEEN_WORK = 3, 60
_REST = 30
"""Times as long as a look-up took, before the next."""


class Advisor:
    def __init__(self, scene: Scene) -> None:
        self.outlook = Outlook()
        self.account = ""
        """Whose outlook it is."""
        self.choosing = asyncio.Lock()
        """Held while agy is told of a model, so that a prompt waits for that."""
        self.taken = ""
        """The key of the model that the last proposal taken, or the last turn, left in use."""
        self.running: Sent | None = None
        self.accepted: dict[str, float] = {}
        """What was left of each limit when the person last chose to go on."""
        self.told: set[str] = set()
        self._scene = scene
        self._seen: object = None
        self._due = self._rested = 0.0

    async def keep_up(self) -> bool:
        """Look again if there is cause to. True if it did."""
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
            return False
        self._seen = seen
        await self.refresh(scene.facts.account)
        self._due = now + (_LEDGER_LAG if changed else _UNSEEN_WORK)
        self._rested = now + min(_REST * (time.monotonic() - now), _LEDGER_LAG)
        return True

    async def refresh(self, account: Account, *, usage: bool = False) -> Outlook:
        self.outlook = await asyncio.to_thread(lambda: planner.outlook(account, current_config(), usage=usage))
        self.account = account.id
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
