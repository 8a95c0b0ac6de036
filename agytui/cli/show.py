"""`agytui show`"""

import time

import click
from msgspec.structs import asdict

from agytui import formats
from agytui.accounts.pool import load_accounts
from agytui.cli.lookup import read_conversation
from agytui.cli.output import json_option, print_json, print_table, show_progress, warn
from agytui.config.loading import load_config
from agytui.continuity.breakers import Finding, findings
from agytui.conversations import wording
from agytui.conversations.activity import activity, running_summary
from agytui.conversations.gauge import cache_misses, gauge_of, total_usage
from agytui.conversations.model import Compaction, Conversation, Usage
from agytui.errors import Problem
from agytui.ledger import indexer, queries
from agytui.ledger.store import open_ledger


@click.command("show")
@click.argument("prefix", metavar="ID")
@json_option
def command(prefix: str, as_json: bool) -> None:
    """Show one conversation: its context, cost, compactions and breaker trips.

    ID is a conversation's id or a unique start of it.
    """
    conversation = read_conversation(prefix)
    subagents = _subagent_usage(conversation)
    if as_json:
        print_json(_as_json(conversation, subagents))
    else:
        _print(conversation, subagents)
    if conversation.damaged_rows:
        warn(f"{formats.plural(conversation.damaged_rows, 'row')} could not be decoded; the rest is counted.")


def _subagent_usage(conversation: Conversation) -> Usage | None:
    """Only a subagent's own file names its parent, and that file is no older than the parent's first step."""
    started = conversation.steps[0].at if conversation.steps else time.time()
    try:
        with open_ledger() as db:
            indexer.update(db, load_accounts(), show_progress, since=min(started, conversation.modified - formats.DAY))
            return queries.subagent_usage(db, conversation.id)
    except Problem as problem:
        warn(f"The subagents' tokens are unknown. {problem}")
        return None


def _as_json(conversation: Conversation, subagents: Usage | None) -> dict[str, object]:
    context = conversation.context
    measured = gauge_of(conversation)
    return {
        "id": conversation.id,
        "path": conversation.path,
        "title": conversation.title or None,
        "workspace": conversation.workspace or None,
        "parent": conversation.parent or None,
        "model": context.model if context else None,
        "state": activity(conversation, time.time()).state,
        "calls": sum(call.kind == "reply" for call in conversation.calls),
        "tokens": asdict(total_usage(conversation.calls)),
        "subagent_tokens": subagents and asdict(subagents),
        "context": {
            "used": context.used if context else None,
            "limit": context.limit if context else None,
            "assumed_limit": measured.limit if measured and measured.limit_assumed else None,
            "calls_left": measured.calls_left if measured else None,
            "parts": dict(context.parts) if context else {},
        },
        "compacting": running_summary(conversation) is not None,
        "compactions": [_compaction(found) for found in conversation.compactions if not found.silent],
        "truncations": [
            {"step": found.step, "before": found.before, "after": found.after}
            for found in conversation.compactions
            if found.silent
        ],
        "cache_misses": [{"step": call.step, "tokens": call.usage.input} for call in cache_misses(conversation)],
        "findings": [{**asdict(trip), "at": formats.rfc3339(trip.at)} for trip in _trips(conversation)],
    }


def _trips(conversation: Conversation) -> list[Finding]:
    return findings(conversation, load_config().breakers)


def _compaction(found: Compaction) -> dict[str, object]:
    fields = asdict(found)
    del fields["silent"]
    return {**fields, "at": formats.rfc3339(found.at), "seconds": found.seconds and round(found.seconds, 3)}


def _print(conversation: Conversation, subagents: Usage | None) -> None:
    now, context, usage = time.time(), conversation.context, total_usage(conversation.calls)
    replies = sum(call.kind == "reply" for call in conversation.calls)
    measured = gauge_of(conversation)
    facts = {
        "Id": conversation.id,
        "Subagent of": conversation.parent,
        "Workspace": formats.short_path(conversation.workspace),
        "Model": context and context.model,
        "State": wording.doing(activity(conversation, now), now),
        "Context": f"{wording.fill(measured)} · {wording.outlook(measured)}" if measured else "no model call yet",
        "Filled by": context and " · ".join(f"{name} {formats.tokens(size)}" for name, size in context.parts),
        "Calls": f"{replies:,}",
        "Tokens": _usage(usage),
        "Subagents": subagents and subagents.total and _usage(subagents),
    }
    click.secho(conversation.title or "Untitled", bold=True)
    print_table(("", ""), ((name, value) for name, value in facts.items() if value), text_columns=2)
    events = [
        *((found.step, wording.compaction(found)) for found in conversation.compactions),
        *((call.step, wording.cache_miss(call)) for call in cache_misses(conversation)),
        *((trip.step, f"{trip.evidence} · {formats.tokens(trip.tokens)} tokens") for trip in _trips(conversation)),
    ]
    if events:
        click.echo()
        print_table(("Step", "Event"), ((str(step), text) for step, text in sorted(events)), text_columns=2)


def _usage(usage: Usage) -> str:
    output = f"{usage.output:,} output ({usage.thinking:,} thinking)"
    return f"{usage.input:,} input · {usage.cache_read:,} cache read · {output}"
