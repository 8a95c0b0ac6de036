"""The checkpoints that driving takes by itself. One that cannot be taken never stops a turn."""

import asyncio
from pathlib import Path

from agytui.config.loading import current_config
from agytui.continuity.checkpoints.saving import take
from agytui.errors import Problem
from agytui.supervisor.events import Emit, notice


class Snapshots:
    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._declined: set[str] = set()

    async def take(self, workspace: Path, reason: str, conversation: str) -> None:
        if current_config().checkpoints.enabled:
            try:
                await asyncio.to_thread(take, workspace, reason, conversation)
            except Problem as problem:
                if str(problem) not in self._declined:
                    self._emit(notice("warn", f"no checkpoint · {problem}"))
                self._declined.add(str(problem))
            else:
                self._emit(notice("info", "checkpoint saved"))
