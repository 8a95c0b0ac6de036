"""A key has three spellings: Textual's, the one on the screen, and whatever the person typed."""

from collections.abc import Mapping

from textual.binding import Binding
from textual.keys import Keys, format_key

_MODIFIERS = ("alt", "ctrl", "shift", "super")
_SHOWN = {"escape": "esc", "space": "space", "up": "↑", "down": "↓", "left": "←", "right": "→"}
_SPELLINGS = {"return": "enter", "pgup": "pageup", "pgdn": "pagedown", "control": "ctrl"}
_SPELLINGS |= {shown: key for key, shown in _SHOWN.items()}
_NAMED = {key.value for key in Keys}
_SENT_AS = {"ctrl+i": "tab", "ctrl+m": "enter", "ctrl+h": "backspace", "ctrl+left_square_bracket": "escape"}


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
