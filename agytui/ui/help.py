"""The help dialog's text, made from the bindings themselves."""

from collections.abc import Iterable, Mapping

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.keys import format_key


def help_lines(sections: Mapping[str, Iterable[BindingType]]) -> list[Text]:
    lines = []
    for title, bindings in sections.items():
        lines += [Text(title, "bold")]
        for binding in bindings:
            if isinstance(binding, Binding) and binding.description:
                keys = binding.key_display or " ".join(map(_key_name, binding.key.split(",")))
                lines.append(Text.assemble((f"  {keys:<17}", "key"), binding.description))
        lines.append(Text())
    return [*lines, Text("Click a card to unfold it, and drag to select text. ~ marks an estimate.", "muted")]


def _key_name(key: str) -> str:
    return "enter" if key == "enter" else format_key(key)
