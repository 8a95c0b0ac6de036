"""The part of the brief that is checked against the disk."""

import os
from collections.abc import Callable, Container
from itertools import accumulate

from agytui import formats
from agytui.continuity.changes import Touched, state_of
from agytui.continuity.definitions import FILE_LIMIT, Definition, definitions
from agytui.continuity.handoff.names import by_folder, name_list
from agytui.continuity.handoff.sizing import estimate, shares
from agytui.continuity.handoff.survey import Survey
from agytui.markup import code, fenced

_PARSED_BYTES = 1_000_000
_PARSED_FILES = 100
_ONE_LINE_EACH = 2500
_ALL_NAMES, _FEW_NAMES = 4000, 200
_FRAME = 24
"""Tokens for the fence around a file's definitions, and for the count of those left out."""
_FEW_LINES = 50
_FLAGS = {"same": "", "changed": " · CHANGED SINCE the agent's last edit", "missing": " · MISSING NOW"}


class ChangedFiles:
    """Every edited file is named, whatever the room. Definitions share the room, and the agent's own come first."""

    def __init__(self, found: Survey, safe: Callable[[str], str]) -> None:
        self._found = found
        self._safe = safe
        self._states = {file.name: state_of(file) for file in found.edited}
        self._definitions: dict[str, list[Definition]] = {}
        taken = estimate("\n".join(map(self._line, found.edited)))
        self._crowded = taken > _ONE_LINE_EACH
        self._other_names = _FEW_NAMES if self._crowded else _ALL_NAMES - taken
        edited = ((file.name, file.path, file.written) for file in found.edited)
        self._parse([*edited, *((name, path, ()) for name, path in found.other.items())])
        self._needs = {name: self._frame(name) + sum(map(_cost, its)) for name, its in self._definitions.items()}

    def _parse(self, files: list[tuple[str, str, Container[str]]]) -> None:
        left = _PARSED_BYTES
        for name, path, written in files[:_PARSED_FILES]:
            size = os.path.getsize(path) if os.path.isfile(path) else 0
            if 0 < size <= min(left, FILE_LIMIT) and (found := definitions(path, written)):
                self._definitions[name] = found
            left -= size if size <= left else 0

    def text(self, room: int) -> str:
        """`room` is for the definitions."""
        found, blocks = self._found, self._blocks(room)
        lines = ["### Files that the agent edited", ""]
        if self._crowded:
            for state, flag in _FLAGS.items():
                if names := [name for name, its in self._states.items() if its == state]:
                    lines += [f"{flag.removeprefix(' · ') or 'As the agent left them'}:", *by_folder(names)]
        for file in found.edited:
            if file.name in blocks or not self._crowded:
                lines += [self._line(file), *blocks.pop(file.name, ())]
        lines += [] if found.edited else ["None."]
        if found.other:
            lines += ["", "### Also changed while it ran, by its commands or by someone else", ""]
            lines += name_list([name for name in found.other if name not in blocks], self._other_names)
            lines += (line for name, block in blocks.items() for line in (f"- {code(name)}", *block))
        if found.deleted:
            lines += [
                "",
                "### Deleted since it began",
                "",
                *name_list(found.deleted, max(_FEW_NAMES, self._other_names // 4)),
            ]
        if found.later:
            lines += ["", "### CHANGED SINCE its last step", "", *name_list(found.later, _FEW_NAMES)]
        if found.problem:
            lines += ["", f"The workspace was not searched for changes made by commands. {found.problem}"]
        return self._safe("\n".join(lines))

    def _line(self, file: Touched) -> str:
        return f"- {code(file.name)} +{file.added} −{file.removed}{_FLAGS[self._states[file.name]]}"

    @property
    def need(self) -> int:
        """The room in which all definitions fit."""
        return sum(self._needs.values())

    def _frame(self, name: str) -> int:
        return _FRAME + estimate(name) + 12 if self._crowded else _FRAME

    def _blocks(self, room: int) -> dict[str, list[str]]:
        """For as many of the newest files as can each have a few lines."""
        totals = accumulate(min(need, self._frame(name) + _FEW_LINES) for name, need in self._needs.items())
        names = [name for name, total in zip(self._needs, totals, strict=True) if total <= room]
        given = zip(names, shares([self._needs[name] for name in names], room), strict=True)
        return {name: _block(self._definitions[name], share - self._frame(name)) for name, share in given}


def _cost(definition: Definition) -> int:
    return estimate(definition.text) + 1


def _block(found: list[Definition], room: int) -> list[str]:
    chosen = []
    for definition in sorted(found, key=lambda each: not each.written):
        if _cost(definition) <= room:
            room -= _cost(definition)
            chosen.append(definition)
    text = "\n".join(each.text for each in sorted(chosen, key=lambda each: each.line))
    lines = [fenced(text, indent="  ")] if chosen else []
    if rest := len(found) - len(chosen):
        lines.append(f"  {formats.plural(rest, 'more definition')} in it")
    return lines


def files_read(found: Survey, room: int) -> str:
    edited = {file.path for file in found.edited}
    files = [(file.name, state_of(file)) for file in found.read if file.path not in edited]
    titles = {"changed": "Read, and CHANGED SINCE", "missing": "Read, and MISSING NOW", "same": "Read, and unchanged"}
    groups = {title: names for state, title in titles.items() if (names := [n for n, its in files if its == state])}
    given = shares([sum(estimate(name) + 5 for name in names) + 15 for names in groups.values()], room)
    return "\n\n".join(
        "\n".join((f"### {title}", "", *name_list(names, share - 15)))
        for (title, names), share in zip(groups.items(), given, strict=True)
    )
