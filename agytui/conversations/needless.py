"""Reads that need not have been paid for: the same text again, and anything in a build or dependency folder."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from agytui.conversations.compactions import CHARS_PER_TOKEN
from agytui.conversations.model import Conversation, Tool

_GENERATED = frozenset(
    """node_modules bower_components vendor Pods .venv venv site-packages .tox .nox __pycache__ .mypy_cache
    .pytest_cache .ruff_cache build dist out target obj _build .build DerivedData .gradle .dart_tool .terraform .next
    .nuxt .svelte-kit .turbo .parcel-cache coverage htmlcov""".split()  # noqa: SIM905
)
_SOURCE = frozenset({"src", "lib", "internal", "pkg", "cmd"})
_COMMON_WORDS = frozenset({"build", "dist", "out", "target", "obj", "vendor", "coverage"})


class NeedlessRead(NamedTuple):
    kind: Literal["read again", "folder"]
    subject: str
    """The file; or the folder, from the workspace."""
    tool: Tool

    @property
    def tokens(self) -> int:
        """An estimate, of the text alone. Every later call carried it too."""
        return self.tool.size // CHARS_PER_TOKEN


def needless_reads(conversation: Conversation) -> Iterator[NeedlessRead]:
    seen: dict[str, set[tuple[int, str]]] = {}
    for step in conversation.steps:
        if not isinstance(step, Tool) or step.in_flight or step.failed:
            continue
        if step.action in ("edit", "write"):
            seen.pop(step.target, None)
        elif step.action in ("read", "search") and step.size:
            versions, version = seen.setdefault(step.target, set()), (step.size, step.output)
            if folder := generated_folder(step.target, conversation.workspace):
                yield NeedlessRead("folder", folder, step)
            elif step.action == "read" and version in versions:
                yield NeedlessRead("read again", step.target, step)
            versions.add(version)


def generated_folder(path: str, workspace: str) -> str:
    """The build or dependency folder of the workspace that holds this path, as `web/node_modules`; or nothing."""
    root, path = workspace.replace("\\", "/").rstrip("/") + "/", path.replace("\\", "/")
    if not (workspace and path.startswith(root)):
        return ""
    parts = path.removeprefix(root).split("/")
    for depth, name in enumerate(parts):
        # `src/build/` is someone's code, and so may be a file named `build`.
        doubtful = name in _COMMON_WORDS and (depth == len(parts) - 1 or _SOURCE.intersection(parts[:depth]))
        if name in _GENERATED and not doubtful and ".." not in parts:
            return "/".join(parts[: depth + 1])
    return ""
