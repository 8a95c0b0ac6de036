"""Keys that only change what is shown."""

import time
from collections.abc import Iterable, Mapping

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.keys import format_key

from agytui.errors import Problem
from agytui.ui.accounts_pane import AccountsPane
from agytui.ui.dialogs import Dialog
from agytui.ui.events_pane import event_lines
from agytui.ui.flows.desk import Desk
from agytui.ui.prompt_box import PromptBox
from agytui.ui.turn.pane import TurnPane


async def next_conversation(desk: Desk, step: int) -> None:
    if not desk.supervisor.follow_next(step):
        raise Problem("There is no other conversation.")


async def events(desk: Desk) -> None:
    lines = list(event_lines(desk.app.console, desk.scene, min(desk.app.size.width, 90) - 6, time.time()))
    await desk.show(Dialog("Events", lines or [Text("None so far.", "muted")]))


async def keys(desk: Desk) -> None:
    sections = {
        "Anywhere": desk.app.BINDINGS,
        "Live turn": TurnPane.BINDINGS,
        "Prompt": PromptBox.BINDINGS,
        "Accounts, after Tab": AccountsPane.BINDINGS,
    }
    await desk.show(Dialog("Keys", _key_lines(sections)))


def _key_lines(sections: Mapping[str, Iterable[BindingType]]) -> list[Text]:
    lines = []
    for title, bindings in sections.items():
        lines.append(Text(title, "bold"))
        for binding in bindings:
            if isinstance(binding, Binding) and binding.description:
                names = (key if key in ("enter", "tab") else format_key(key) for key in binding.key.split(","))
                lines.append(
                    Text.assemble((f"  {binding.key_display or ' '.join(names):<17}", "key"), binding.description)
                )
        lines.append(Text())
    return [*lines, Text("Click a card to unfold it, and drag to select text. ~ marks an estimate.", "muted")]
