"""What can be done on a screen, read from its bindings. Help and the command palette both list this."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from textual.binding import Binding
from textual.dom import DOMNode
from textual.screen import Screen

from agytui.accounts import rules
from agytui.errors import Problem
from agytui.ui.bindings import KEYS
from agytui.ui.dashboard import Dashboard
from agytui.ui.dialogs import Dialog
from agytui.ui.key_names import keys_of, read_key
from agytui.ui.keymap import shown_keys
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


def actions_on(screen: Screen[Any], scene: Scene) -> list[Action]:
    """The focused widget's come first."""
    keymap, focused = scene.keys.chosen, screen.focused.ancestors_with_self[:-1] if screen.focused else [screen]
    near = [*_hinted(screen), *(action for node in focused for action in _actions_of(node, keymap))]
    taken = {key for action in near for key in keys_of(action.binding, keymap)}
    home = isinstance(screen, Dashboard)
    shared = [
        Action(
            binding.group.description,
            shown_keys(binding, keymap),
            binding,
            screen.app,
            _why_not(binding.id, scene) if home else "",
        )
        for binding in KEYS
        if binding.group
        if home
        or binding.priority
        or (binding.id in _ANYWHERE and not screen.is_modal and not taken >= set(keys_of(binding, keymap)))
    ]
    far = [action for node in screen.walk_children() if node not in focused for action in _actions_of(node, keymap)]
    return [*near, *shared, *far]


def _hinted(screen: Screen[Any]) -> Iterator[Action]:
    """A dialog's choices are not bindings, but its hints have them all. One such as `←→` has no action."""
    for shown, what in screen.hints() if isinstance(screen, Dialog) else ():
        if shown != "esc":
            key = read_key(shown)
            press = Binding(key or shown, f"simulate_key({key!r})" if key else "", what.capitalize())
            yield Action(_title(screen), shown, press, screen.app)


def _actions_of(node: DOMNode, keymap: Mapping[str, str]) -> Iterator[Action]:
    for binding in _own_bindings(type(node)):
        if binding.description:
            yield Action(_title(node), shown_keys(binding, keymap), binding, node)


def _own_bindings(kind: type[DOMNode]) -> Iterator[Binding]:
    """Those that agytui gave a widget or a screen, without the many that it inherits from Textual."""
    for base in kind.__mro__:
        if not base.__module__.startswith("textual"):
            yield from (it if isinstance(it, Binding) else Binding(*it) for it in vars(base).get("BINDINGS", ()))


def _title(node: DOMNode) -> str:
    kind = type(node).__name__
    return _TITLES.get(kind) or re.sub(r"(?<=[a-z])(?=[A-Z])", " ", kind.strip("_").removesuffix("Screen")).capitalize()


def _why_not(action: str | None, scene: Scene) -> str:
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
