"""A restore in words, the same in the dashboard and the commands."""

from collections import Counter

from agytui import formats
from agytui.continuity.checkpoints.model import Plan, parents
from agytui.continuity.checkpoints.restoring import Restored

_PAST = {"rewrite": "rewritten", "create": "brought back", "delete": "deleted"}
VERBS = {"rewrite": "rewrite", "create": "bring back", "delete": "delete"}
"""For what a restore would do."""
EVENTS = {"rewrite": "changed", "create": "new", "delete": "deleted"}
"""For what has happened since a checkpoint."""


def tally(plan: Plan) -> str:
    counts = Counter(change.action for change in plan.changes)
    parts = [f"{formats.plural(counts[action], 'file')} {past}" for action, past in _PAST.items() if counts[action]]
    return ", ".join(parts) or formats.plural(len(plan.made) + len(plan.removed), "folder")


def intent(plan: Plan) -> str:
    counts = Counter(change.action for change in plan.changes)
    parts = [f"{verb} {counts[action]:,}" for action, verb in VERBS.items() if counts[action]]
    if plan.kept:
        parts.append(f"leave {len(plan.kept):,}")
    return " · ".join(parts).capitalize() or "Folders only"


def bare_folders(plan: Plan) -> list[tuple[str, bytes]]:
    """The action and the path of each folder that no file's change accounts for."""
    implied = {parent for change in plan.changes for parent in parents(change.path)}
    folders = [*(("create", path) for path in plan.made), *(("delete", path) for path in plan.removed)]
    return [(action, path + b"/") for action, path in folders if path not in implied]


def outcome(restored: Restored) -> str:
    if not restored.saved:
        return "There was nothing to change."
    missed = f" {formats.plural(len(restored.missed), 'path')} could not be changed." if restored.missed else ""
    return f"{restored.plan.title.capitalize()}: {tally(restored.plan)}.{missed}"
