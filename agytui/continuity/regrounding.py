"""A short note that gives back what a compaction blurs: the exact names and values in the files that were changed."""

from collections.abc import Sequence
from textwrap import dedent, indent

from agytui.continuity.changes import Touched, changed_files, read_files, state_of
from agytui.continuity.definitions import definitions
from agytui.conversations.model import Conversation
from agytui.text import one_line

QUOTED_CHARS = 3_000
_MOST_CHANGED = 30
_MOST_READ = 10
_OPENING = "Your history was compacted, and a summary can get names and values wrong. This note is from agytui."
_STATES = {"same": "", "changed": " (changed since your last edit)", "missing": " (no longer there)"}


def note(conversation: Conversation) -> str:
    """Empty if the agent has touched no file."""
    changed = changed_files(conversation)
    paths = {file.path for file in changed}
    read = [file for file in read_files(conversation) if file.path not in paths and state_of(file) != "missing"]
    parts = []
    if changed:
        parts.append(f"You changed these files. Under each are lines quoted from the disk.\n{_quoted(changed)}")
    if again := [file for file in changed if state_of(file) != "missing"] + read[:_MOST_READ]:
        listed = ", ".join(_named(file) for file in again[: _MOST_CHANGED + _MOST_READ])
        parts.append(f"Read a file again before you edit it: {listed}.")
    return "\n\n".join((_OPENING, *parts)) if parts else ""


def _named(file: Touched) -> str:
    """The agent's tools do not know `~`."""
    return one_line(file.path if file.name.startswith("~") else file.name)


def _quoted(changed: Sequence[Touched]) -> str:
    """The room goes first to what the agent wrote, a definition from each file in turn, and then to the rest."""
    files = changed[:_MOST_CHANGED]
    found = [definitions(file.path, file.written) for file in files]
    candidates = [
        (not definition.written, rank, number, definition.line, definition.text)
        for number, own in enumerate(found)
        for rank, definition in enumerate(sorted(own, key=lambda definition: not definition.written))
    ]
    kept: list[list[tuple[int, str]]] = [[] for _ in files]
    room = QUOTED_CHARS
    for _, _, number, line, text in sorted(candidates):
        if (size := len(text) + 5 * (1 + text.count("\n"))) <= room:
            room -= size
            kept[number].append((line, text))
    lines = []
    for file, own, quoted in zip(files, found, kept, strict=True):
        lines.append(f"- {_named(file)}{_STATES[state_of(file)]}")
        if quoted:
            lines.append(indent(dedent("\n".join(text for _, text in sorted(quoted))), "    "))
        if 0 < len(quoted) < len(own):
            lines.append(f"    … and {len(own) - len(quoted)} more")
    if older := len(changed) - len(files):
        lines.append(f"- and {older} more, changed earlier")
    return "\n".join(lines)
