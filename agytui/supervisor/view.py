"""Works out what the panes show of a conversation."""

from agytui import formats
from agytui.agy.walls import walls_of
from agytui.config.loading import current_config
from agytui.continuity.breakers import review
from agytui.conversations import wording
from agytui.conversations.compactions import summarised
from agytui.conversations.gauge import cache_misses, gauge_of, total_usage
from agytui.conversations.model import Checkpoint, Conversation, Failure, Tool
from agytui.supervisor.events import Happening, Viewed


def view_of(conversation: Conversation) -> Viewed:
    steps = conversation.steps
    happenings = [*_checkpoints(conversation), *_failures(conversation)]
    for found in conversation.compactions:
        happenings.append(Happening(found.at, "bad" if found.silent else "info", wording.compaction(found), found.step))
    happenings += (
        Happening(call.at, "warn", wording.cache_miss(call), call.step) for call in cache_misses(conversation)
    )
    # Failures have their own cards, and a repeated one gets a count instead.
    failures = {step.index for step in steps if isinstance(step, Failure)}
    remarks: dict[int, str] = {}
    for happening in happenings:
        if happening.step is not None and happening.step not in failures:
            remarks[happening.step] = " · ".join(filter(None, (remarks.get(happening.step), happening.text)))
    trips, repeats = review(conversation, current_config().breakers)
    remarks |= {index: f"same × {count}" for index, count in repeats.items()}
    for trip in trips:
        said = f"{trip.evidence} · {formats.tokens(trip.tokens)} tokens"
        happenings.append(Happening(trip.at, "bad", said, trip.step, "{trip} reviews it" if trip is trips[-1] else ""))
    happenings[:0] = _regrounding(conversation)  # so that it is listed below its compaction
    return Viewed(
        conversation,
        gauge_of(conversation),
        total_usage(conversation.calls),
        tuple(sorted(happenings, key=lambda happening: (happening.at, happening.step or 0))),
        remarks,
    )


def last_compaction(conversation: Conversation) -> tuple[float, int] | None:
    """Its time and step. A summary counts as soon as it is written, before any call has used it."""
    summaries = ((step.at, step.index) for step in conversation.steps if isinstance(step, Checkpoint) and step.usable)
    return max((*summaries, *((found.at, found.step) for found in conversation.compactions)), default=None)


def _regrounding(conversation: Conversation) -> list[Happening]:
    compaction = last_compaction(conversation)
    files = (step for step in conversation.steps if isinstance(step, Tool) and step.action in ("read", "edit", "write"))
    if not (compaction and next(files, None)):
        return []
    return [Happening(compaction[0], "info", "", compaction[1], "{reground} re-grounds the agent")]


def _checkpoints(conversation: Conversation) -> list[Happening]:
    """Summaries that have not become compactions."""
    applied = {found.step for found in conversation.compactions}
    found = []
    for step in conversation.steps:
        if isinstance(step, Checkpoint) and not (step.title_only or step.in_flight or step.index in applied):
            before = next((call for call in reversed(conversation.calls) if call.step < step.index), None)
            price = wording.price(summarised(step, before.context if before else 0, 0, conversation.calls))
            said = f"summary written{price}" if step.usable else "summary did not finish"
            found.append(Happening(step.at, "info" if step.usable else "warn", said, step.index))
    return found


def _failures(conversation: Conversation) -> list[Happening]:
    walls = {wall.at: wall for wall in walls_of(conversation)}
    found = []
    for step in conversation.steps:
        if isinstance(step, Failure):
            code = f" {step.code}" if step.code else ""
            if wall := walls.get(step.at):
                back = f" · back {formats.clock(wall.resets_at, wall.at)}" if wall.resets_at else ""
                found.append(Happening(step.at, "bad", f"out of quota{back}", step.index))
            elif step.fatal:
                found.append(Happening(step.at, "bad", f"turn ended by error{code}", step.index))
            else:
                found.append(Happening(step.at, "warn", f"error{code} · agy retried", step.index))
    return found
