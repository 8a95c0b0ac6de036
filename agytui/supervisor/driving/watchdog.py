"""Decides when a silent agy has hung. It counts silence, never a turn's length."""

from agytui.formats import MINUTE

SILENCE_SECONDS: float = 10 * MINUTE
TOOL_SILENCE_SECONDS: float = 240 * MINUTE


def has_hung(
    silent_for: float, *, tool_running: bool, compacting: bool = False, waiting_for_person: bool = False
) -> bool:
    if compacting or waiting_for_person:
        return False
    return silent_for > (TOOL_SILENCE_SECONDS if tool_running else SILENCE_SECONDS)
