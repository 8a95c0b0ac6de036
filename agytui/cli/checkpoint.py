"""`agytui checkpoint`"""

import os
import time
from collections.abc import Callable
from pathlib import Path

import click

from agytui import formats
from agytui.accounts.pool import load_accounts
from agytui.accounts.secrets import mask_secrets
from agytui.cli.output import json_option, print_json, print_table, warn
from agytui.config.loading import load_config
from agytui.continuity.checkpoints import comparing, restoring, running, saving, wording
from agytui.continuity.checkpoints.model import Change, Checkpoint, Plan, shown
from agytui.continuity.checkpoints.store import Store
from agytui.errors import Problem

in_workspace = click.option(
    "--workspace",
    "-C",
    default=".",
    metavar="DIR",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="The workspace; by default, this folder.",
)
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def restore_options(function: Callable[..., None]) -> Callable[..., None]:
    yes = click.option("--yes", "-y", is_flag=True, help="Do it without asking.")
    dry_run = click.option("--dry-run", "-n", is_flag=True, help="Only show what it would do.")
    return in_workspace(yes(dry_run(json_option(function))))


@click.group("checkpoint")
def command() -> None:
    """Save, compare and restore a workspace. ID is a checkpoint's id or a unique start of it."""
    load_config()
    mask_secrets(load_accounts())


@command.command("save")
@click.argument("reason", default="saved by hand")
@in_workspace
@json_option
def save(reason: str, workspace: Path, as_json: bool) -> None:
    """Save a checkpoint."""
    checkpoint = saving.take(workspace, reason)
    skipped = Store(workspace).notes(checkpoint.tree).skipped
    if as_json:
        print_json(_as_json(checkpoint) | {"skipped": _reasons(skipped)})
        return
    click.echo(f"Saved {checkpoint.id}: {formats.plural(checkpoint.files, 'file')}.")
    for path, why in skipped.items():
        click.echo(f"skipped {shown(path)}: {why}")


@command.command("list")
@in_workspace
@json_option
def list_(workspace: Path, as_json: bool) -> None:
    """List the checkpoints, newest first."""
    checkpoints, last, now = saving.listed(workspace), restoring.last_restore(workspace), time.time()
    interrupted = bool(last and not last.done)
    if as_json:
        print_json({"checkpoints": [*map(_as_json, checkpoints)], "can_undo": bool(last), "interrupted": interrupted})
        return
    if checkpoints:
        rows = ((each.id, formats.clock(each.at, now), each.reason, f"{each.files:,}") for each in checkpoints)
        print_table(("Id", "Saved", "Reason", "Files"), rows, text_columns=3)
    else:
        click.echo(f"{formats.short_path(workspace)} has no checkpoints. `agytui checkpoint save` takes one.")
    if interrupted:
        warn("A restore was interrupted. Run `agytui checkpoint finish` or `agytui checkpoint undo`.")


@command.command("diff")
@click.argument("old", metavar="ID")
@click.argument("new", metavar="[ID]", default="")
@in_workspace
@json_option
def diff(old: str, new: str, workspace: Path, as_json: bool) -> None:
    """Show what changed after a checkpoint, up to now or to a second one."""
    store = Store(workspace)
    start, end = store.find(old).tree, store.find(new).tree if new else comparing.present(workspace)
    changes = comparing.changes_between(workspace, start, end)
    if as_json:
        print_json({"changes": [_change(c) | {"diff": "\n".join(comparing.diff_lines(workspace, c))} for c in changes]})
        return
    for change in changes:
        click.secho(f"{wording.EVENTS[change.action]} {shown(change.path)}", bold=True)
        for line in comparing.diff_lines(workspace, change):
            click.secho(line, fg=_COLOURS.get(line[:1]))
    if not changes:
        click.echo("Nothing changed.")


@command.command("restore")
@click.argument("prefix", metavar="ID")
@restore_options
def restore(prefix: str, workspace: Path, yes: bool, dry_run: bool, as_json: bool) -> None:
    """Put the workspace back as it was. What is there now is saved first."""
    _restore(workspace, Store(workspace).find(prefix).id, yes, dry_run, as_json)


@command.command("undo")
@restore_options
def undo(workspace: Path, yes: bool, dry_run: bool, as_json: bool) -> None:
    """Take back the latest restore, whether or not it finished."""
    _restore(workspace, restoring.UNDO, yes, dry_run, as_json)


@command.command("finish")
@restore_options
def finish(workspace: Path, yes: bool, dry_run: bool, as_json: bool) -> None:
    """Finish a restore that was interrupted."""
    _restore(workspace, restoring.FINISH, yes, dry_run, as_json)


def _restore(workspace: Path, goal: str, yes: bool, dry_run: bool, as_json: bool) -> None:
    if as_json and not (yes or dry_run):
        raise Problem("With --json, pass --yes or --dry-run.")
    if not dry_run and (turns := running.turns_running_in(workspace)):
        raise Problem(running.refusal(turns[0]))
    seen = restoring.preview(workspace, goal) if dry_run or not yes else None
    if seen and not as_json:
        _print_plan(seen)
    if seen and dry_run:
        if as_json:
            print_json(_plan_as_json(restoring.Restored(seen)))
        elif seen.empty:
            click.echo("There is nothing to change.")
        return
    if seen and not seen.empty:
        _confirm()
    restored = restoring.restore(workspace, goal, seen)
    if as_json:
        print_json(_plan_as_json(restored))
    else:
        if not seen:
            _print_plan(restored.plan)
        way_back = " `agytui checkpoint undo` takes that back." if restored.saved else ""
        click.echo(wording.outcome(restored) + way_back)
    if restored.missed:
        raise Problem("\n".join(f"{shown(path)}: {why}" for path, why in restored.missed.items()))


def _confirm() -> None:
    try:
        agreed = click.confirm("Go ahead? What is there now is saved first.")
    except click.Abort:
        raise Problem("No answer, so nothing was changed. In a script, pass --yes.") from None
    if not agreed:
        raise Problem("Nothing was changed.")


def _print_plan(plan: Plan) -> None:
    rows = [
        *((wording.VERBS[change.action], shown(change.path), "") for change in plan.changes),
        *((wording.VERBS[action], shown(path), "") for action, path in wording.bare_folders(plan)),
        *(("leave", shown(path), why) for path, why in plan.kept.items()),
    ]
    if rows:
        print_table(("", "", ""), rows, text_columns=3)


def _plan_as_json(restored: restoring.Restored) -> dict[str, object]:
    return {
        "changes": [_change(change) for change in restored.plan.changes],
        "folders": [{"path": os.fsdecode(path), "action": what} for what, path in wording.bare_folders(restored.plan)],
        "kept": _reasons(restored.plan.kept),
        "missed": _reasons(restored.missed),
        "saved": restored.saved and restored.saved.id,
    }


def _as_json(checkpoint: Checkpoint) -> dict[str, object]:
    return {
        "id": checkpoint.id,
        "at": formats.rfc3339(checkpoint.at),
        "reason": checkpoint.reason,
        "conversation": checkpoint.conversation or None,
        "files": checkpoint.files,
    }


def _change(change: Change) -> dict[str, object]:
    return {"path": os.fsdecode(change.path), "action": change.action}


def _reasons(paths: dict[bytes, str]) -> list[dict[str, str]]:
    return [{"path": os.fsdecode(path), "reason": reason} for path, reason in paths.items()]
