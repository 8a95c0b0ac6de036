"""What can be done on a screen, read from its bindings. Help and the command palette both list this."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from rich.style import Style
from rich.text import Text
from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen

from agytui.accounts import rules
from agytui.errors import Problem
from agytui.ui.bindings import KEYS
from agytui.ui.dashboard import Dashboard
from agytui.ui.dialogs import Dialog
from agytui.ui.keymap import keymap_of, keys_of, own_bindings, read_key, shown_keys
from agytui.ui.scene import Scene

_TITLES = {
    "TurnPane": "Live turn",
    "AccountsPane": "Accounts pane, after Tab",
    "PromptBox": "Prompt",
    "Browser": "Checkpoints",
}
_ANYWHERE = ("theme", "colour_blind", "quit", "privacy", "palette", "help")


class Action(NamedTuple):
    section: str
    keys: str
    binding: Binding
    node: DOMNode
    why_not: str = ""


def actions_on(screen: Screen[Any]) -> list[Action]:
    """The focused widget's come first."""
    keymap, focused = keymap_of(screen.app), screen.focused.ancestors_with_self[:-1] if screen.focused else [screen]
    near = [*_hinted(screen), *(action for node in focused for action in _actions_of(node))]
    taken = {key for action in near for key in keys_of(action.binding, keymap)}
    home = isinstance(screen, Dashboard)
    shared = [
        Action(
            binding.group.description,
            shown_keys(binding, keymap),
            binding,
            screen.app,
            why_not(binding.id, screen.scene) if isinstance(screen, Dashboard) else "",
        )
        for binding in KEYS
        if binding.group
        if home
        or binding.priority
        or (binding.id in _ANYWHERE and not screen.is_modal and not taken >= set(keys_of(binding, keymap)))
    ]
    far = [action for node in screen.walk_children() if node not in focused for action in _actions_of(node)]
    return [*near, *shared, *far]


def _hinted(screen: Screen[Any]) -> Iterator[Action]:
    """A dialog's choices are not bindings, but its line of hints has them all."""
    hints = screen.keys() if isinstance(screen, Dialog) else Text()
    for start, end, style in hints.spans:
        if isinstance(style, Style) and (shown := style.meta.get("press")) not in (None, "esc"):
            what = hints.plain[start + len(shown) + 1 : end].capitalize()
            key = read_key(shown) or ""
            yield Action(_title(screen), shown, Binding(key or shown, f"simulate_key({key!r})", what), screen.app)


def _actions_of(node: DOMNode) -> Iterator[Action]:
    for binding in own_bindings(type(node)):
        if binding.description:
            why = "" if node.app._check_action_state(binding.action, node) else "Not here, or not just now."
            yield Action(_title(node), shown_keys(binding, keymap_of(node.app)), binding, node, why)


def _title(node: DOMNode) -> str:
    kind = type(node).__name__
    return _TITLES.get(kind) or re.sub(r"(?<=[a-z])(?=[A-Z])", " ", kind.strip("_").removesuffix("Screen")).capitalize()


def why_not(action: str | None, scene: Scene) -> str:
    """What can be told beforehand. A flow checks again when it runs, and says so in the same way."""
    if action == "cancel" and scene.driving.phase == "idle":
        return "No turn of ours is running."
    if action in ("resume", "handoff", "trip", "reground") and not scene.viewed:
        return "There is no conversation on the screen."
    if action == "demo" and scene.demo:
        return "This is the demo."
    try:
        if action == "refresh":
            rules.check_quota_refresh(scene.survey.pool, scene.survey.pool.current)
        elif action in ("prompt", "model", "effort", "mode"):
            rules.check_usable(scene.survey.pool, scene.survey.pool.current)
    except Problem as problem:
        return f"{str(problem).partition('. ')[0].rstrip('.')}."
    return ""
