"""The person's own keys: checked here, then applied by Textual's keymap."""

import importlib
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import Keys, format_key

from agytui import ui
from agytui.config import values
from agytui.paths import config_path
from agytui.text import clean
from agytui.ui.bindings import KEYS
from agytui.ui.panes.accounts import AccountsPane
from agytui.ui.turn.pane import TurnPane

_FIXED = {"tab": "Next pane", "shift+tab": "Previous pane", "ctrl+c": "Copy or cancel", "ctrl+q": "Quit"}
_MODIFIERS = ("alt", "ctrl", "shift", "super")
_SHOWN = {"escape": "esc", "space": "space", "up": "↑", "down": "↓", "left": "←", "right": "→"}
_SPELLINGS = {"return": "enter", "pgup": "pageup", "pgdn": "pagedown", "control": "ctrl"}
_SPELLINGS |= {shown: key for key, shown in _SHOWN.items()}
_NAMED = {key.value for key in Keys}
_SENT_AS = {"ctrl+i": "tab", "ctrl+m": "enter", "ctrl+h": "backspace", "ctrl+left_square_bracket": "escape"}


class Checked(NamedTuple):
    keymap: dict[str, str]
    mistakes: list[str]


def own_bindings(kind: type[DOMNode]) -> Iterator[Binding]:
    """Those that agytui gave a widget or a screen, without the many that it inherits from Textual."""
    for base in kind.__mro__:
        if not base.__module__.startswith("textual"):
            yield from (it if isinstance(it, Binding) else Binding(*it) for it in vars(base).get("BINDINGS", ()))


@cache
def _on_dashboard() -> list[Binding]:
    return [*KEYS, *own_bindings(TurnPane), *own_bindings(AccountsPane)]


@cache
def _on_other_screens() -> list[list[Binding]]:
    """Each package in `ui` is a screen. Finding its bindings loads it, so this is put off for as long as can be."""
    import pkgutil

    screens: dict[str, list[Binding]] = {}
    for found in pkgutil.walk_packages(ui.__path__, f"{ui.__name__}."):
        package = found.name.rpartition(".")[0]
        if package not in (ui.__name__, f"{ui.__name__}.flows", f"{ui.__name__}.turn"):
            for kind in vars(importlib.import_module(found.name)).values():
                if isinstance(kind, type) and issubclass(kind, DOMNode) and kind is not TurnPane:
                    screens.setdefault(package, []).extend(own_bindings(kind))
    return [[*bindings, *(binding for binding in KEYS if binding.priority)] for bindings in screens.values()]


def _by_id(*screens: list[Binding]) -> dict[str, Binding]:
    return {binding.id: binding for bindings in screens for binding in bindings if binding.id}


def remappable() -> dict[str, Binding]:
    return _by_id(_on_dashboard(), *_on_other_screens())


def keys_of(binding: Binding, keymap: Mapping[str, str]) -> list[str]:
    bound = binding.with_key(keymap.get(binding.id or "", binding.key))
    return [single.key for single in Binding.make_bindings([bound])]


def _character(key: str) -> str:
    shown = format_key(key)
    return shown if len(shown) == 1 and (shown.isascii() or shown == key) else ""


def key_name(key: str) -> str:
    """`?` for `question_mark`."""
    *modifiers, last = key.split("+")
    return "+".join((*modifiers, _SHOWN.get(last) or _character(last) or last))


def shown_keys(binding: Binding, keymap: Mapping[str, str]) -> str:
    default = binding.id not in keymap and binding.key_display
    return default or " ".join(map(key_name, keys_of(binding, keymap)))


def keymap_of(app: App[Any]) -> Mapping[str, str]:
    return app._keymap


def key_for(app: App[Any], action: str) -> str:
    """The key now bound to an id, as a hint shows it."""
    binding = _by_id(_on_dashboard()).get(action) or remappable()[action]
    return key_name(keys_of(binding, keymap_of(app))[0])


def read_key(typed: str) -> str | None:
    """Textual's name for `?`, `Ctrl+K`, `ctrl-k` or `shift+a`. None if it is no key."""
    words, last = [], typed.strip()
    while (cut := min((at for mark in "+-" if 0 < (at := last.find(mark)) < len(last) - 1), default=0)) > 0:
        word, last = last[:cut].strip().lower(), last[cut + 1 :].strip()
        words.append(_SPELLINGS.get(word, word))
    if words == ["shift"] and len(last) == 1 and last.isalpha():
        return last.upper()
    last = last.lower() if words or len(last) > 1 else last
    last = _SPELLINGS.get(last, last)
    if len(last) == 1:
        last = "comma" if last == "," else keys_of(Binding(last, ""), {})[0]
    if not set(words) <= set(_MODIFIERS) or not (last in _NAMED or _character(last)):
        return None
    key = "+".join((*sorted(set(words)), last))
    return _SENT_AS.get(key, key)


def checked(table: Mapping[str, str]) -> Checked:
    only_here = {binding.id for binding in KEYS if not binding.priority}
    screens = [_on_dashboard(), *([] if set(table) <= only_here else _on_other_screens())]
    known, keymap, mistakes = _by_id(*screens), dict[str, str](), list[str]()
    for name, typed in table.items():
        keys = [read_key(part) for part in ([","] if typed.strip() == "," else typed.split(","))]
        if not (action := values.match(name, known)):
            mistakes.append(f"keys.{name} is not an action. {values.suggest(name, known)}")
        elif not all(keys):
            mistakes.append(f'keys.{name} must be a key such as "Q", "ctrl+k" or "f5", or several with commas between.')
        else:
            keymap[action] = ",".join(dict.fromkeys(filter(None, keys)))
    mistakes += _clashes(keymap, screens)
    return Checked(keymap, [clean(f"{config_path()}: {mistake}") for mistake in mistakes])


def _clashes(keymap: Mapping[str, str], screens: list[list[Binding]]) -> Iterator[str]:
    """Textual sees a clash only within one widget, while a pane's key silently hides the application's."""
    fixed = [Binding(key, "", text) for key, text in _FIXED.items()]
    told = set()
    for action, keys in keymap.items():
        others = [binding for screen in screens if action in _by_id(screen) for binding in screen] + fixed
        for key in set(keys.split(",")) - set(keys_of(_by_id(*screens)[action], {})):
            other = next((it for it in others if it.id != action and key in keys_of(it, keymap)), None)
            if other and (key, other.id) not in told:
                told.add((key, action))
                whose = f"keys.{other.id}" if other.id else f'"{other.description}"' if other.description else "agytui"
                fix = "Give one of them another key." if other.id else "Choose another key."
                yield f"keys.{action}: {key_name(key)} is taken by {whose}. {fix}"
