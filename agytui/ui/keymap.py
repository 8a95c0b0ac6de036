"""The person's own keys: checked here, then applied by Textual's keymap."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from textual.binding import Binding

from agytui.config import values
from agytui.paths import config_path
from agytui.text import clean
from agytui.ui.bindings import ACCOUNTS, KEYS, TURN
from agytui.ui.key_names import key_name, keys_of, read_key
from agytui.ui.pages import bindings as pages

_FIXED = {"tab": "Next pane", "shift+tab": "Previous pane", "ctrl+c": "Copy or cancel", "ctrl+q": "Quit"}
_ON_EVERY_PAGE = [*pages.PAGE, *pages.TABLE, *(binding for binding in KEYS if binding.priority)]
_SCREENS = [
    [*KEYS, *TURN, *ACCOUNTS],
    [*pages.HISTORY, *pages.SEARCH_BOX, *_ON_EVERY_PAGE],
    [*pages.DROPPED, *_ON_EVERY_PAGE],
    [*pages.INSIGHT, *pages.TOKENS, *pages.TURNS, *pages.WASTE, *_ON_EVERY_PAGE],
]
"""The bindings that can be active together."""


class Checked(NamedTuple):
    keymap: dict[str, str]
    mistakes: list[str]


class Keymap:
    """The keys in force. `keymap["events"]` is that action's key as a hint shows it."""

    def __init__(self, chosen: Mapping[str, str] | None = None) -> None:
        self.chosen = dict(chosen or {})
        """The person's own, in Textual's spelling."""
        self._shown = {action: key_name(keys_of(it, self.chosen)[0]) for action, it in remappable().items()}

    def __getitem__(self, action: str) -> str:
        return self._shown[action]

    def fill(self, template: str) -> str:
        """Puts the key for each `{action}`. Not for outside text."""
        return template.format_map(self._shown)


def _by_id(*screens: list[Binding]) -> dict[str, Binding]:
    return {binding.id: binding for bindings in screens for binding in bindings if binding.id}


def remappable() -> dict[str, Binding]:
    return _by_id(*_SCREENS)


def shown_keys(binding: Binding, keymap: Mapping[str, str]) -> str:
    default = binding.id not in keymap and binding.key_display
    return default or " ".join(map(key_name, keys_of(binding, keymap)))


def checked(table: Mapping[str, str]) -> Checked:
    known, keymap, mistakes = remappable(), dict[str, str](), list[str]()
    for name, typed in table.items():
        keys = [read_key(part) for part in ([","] if typed.strip() == "," else typed.split(","))]
        if not (action := values.match(name, known)):
            mistakes.append(f"keys.{name} is not an action. {values.suggest(name, known)}")
        elif not all(keys):
            mistakes.append(f'keys.{name} must be a key such as "Q", "ctrl+k" or "f5", or several with commas between.')
        else:
            keymap[action] = ",".join(dict.fromkeys(filter(None, keys)))
    mistakes += _clashes(keymap)
    return Checked(keymap, [clean(f"{config_path()}: {mistake}") for mistake in mistakes])


def _clashes(keymap: Mapping[str, str]) -> Iterator[str]:
    """Textual sees a clash only within one widget, while a pane's key silently hides the application's."""
    fixed = [Binding(key, "", text) for key, text in _FIXED.items()]
    told = set()
    for action, keys in keymap.items():
        others = [binding for screen in _SCREENS if action in _by_id(screen) for binding in screen] + fixed
        for key in set(keys.split(",")) - set(keys_of(remappable()[action], {})):
            other = next((it for it in others if it.id != action and key in keys_of(it, keymap)), None)
            if other and (key, other.id) not in told:
                told.add((key, action))
                whose = f"keys.{other.id}" if other.id else f'"{other.description}"' if other.description else "agytui"
                fix = "Give one of them another key." if other.id else "Choose another key."
                yield f"keys.{action}: {key_name(key)} is taken by {whose}. {fix}"
