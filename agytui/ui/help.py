"""The keys of the screen that is open."""

from typing import Any

from rich.text import Text
from textual.screen import Screen

from agytui.ui.actions import actions_on
from agytui.ui.dialogs import Dialog
from agytui.ui.scene import Scene

_FOOT = "Tab moves between panes. Click a hint to press its key, and drag to select text. ~ marks an estimate."


def help_for(screen: Screen[Any], scene: Scene) -> Dialog:
    sections: dict[str, dict[str, Text]] = {}
    for action in actions_on(screen, scene):
        sections.setdefault(action.section, {})[action.keys] = Text.assemble(
            (f"  {action.keys:<16} ", "muted" if action.why_not else "key"),
            action.binding.description,
            (f" · {action.why_not}" if action.why_not else "", "muted"),
        )
    lines = [line for title, rows in sections.items() for line in (Text(title, "bold"), *rows.values(), Text())]
    return Dialog("Keys", [*lines, Text(_FOOT, "muted")]).add_class("-help")
