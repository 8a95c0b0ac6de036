"""Lists of file names, as short as the room asks."""

from collections import Counter
from collections.abc import Iterable

from agytui import formats
from agytui.continuity.handoff.sizing import estimate, fitting
from agytui.markup import code, fenced


def by_folder(names: Iterable[str]) -> list[str]:
    """Every name, with each folder written once."""
    folders: dict[str, list[str]] = {}
    for name in sorted(names):
        folder, slash, last = name.rpartition("/")
        folders.setdefault(folder + slash, []).append(f'"{last}"' if " " in last else last)
    lines = (
        folder + lasts[0] if len(lasts) == 1 else f"{folder or './'}: {' '.join(lasts)}"
        for folder, lasts in folders.items()
    )
    return [fenced("\n".join(lines))]


def name_list(names: list[str], room: int) -> list[str]:
    """In full if that fits; otherwise the first ones, and a count of the rest in each top folder."""
    if len(names) <= room and estimate("\n".join(lines := [f"- {code(name)}" for name in names])) <= room:
        return lines
    if len(names) <= room and estimate("\n".join(lines := by_folder(names))) <= room:
        return lines
    lines = fitting((f"- {code(name)}" for name in names), room - 70)
    rest = Counter("".join(name.partition("/")[:2]) if "/" in name else "./" for name in names[len(lines) :])
    where = ", ".join(fitting((f"{count:,} in {code(folder)}" for folder, count in rest.most_common()), 50))
    return [*lines, f"- {formats.plural(rest.total(), 'more file')}: {where}"]
