"""A conversation's figures in words, the same in the dashboard, the commands and the status line."""

from agytui import formats
from agytui.conversations.activity import Activity
from agytui.conversations.gauge import Gauge
from agytui.conversations.model import Call, Compaction
from agytui.formats import tokens


def fill(gauge: Gauge) -> str:
    limit = f"~{tokens(gauge.limit)} (assumed)" if gauge.limit_assumed else tokens(gauge.limit)
    return f"{tokens(gauge.used)} of {limit}"


def outlook(gauge: Gauge) -> str:
    if gauge.summarised:
        return "new size at the next call"
    if gauge.calls_left is None:
        return f"compacts at {formats.roughly(tokens(gauge.limit), gauge.limit_assumed)}"
    if gauge.calls_left == 0:
        return "about to compact"
    return (
        "compacts in 500+ calls"
        if gauge.calls_left > 500
        else f"compacts in ~{formats.plural(gauge.calls_left, 'call')}"
    )


def compaction(found: Compaction) -> str:
    change = f"{tokens(found.before)} → {tokens(found.after)}"
    if found.silent:
        return f"truncated {change} · no summary"
    return f"compacted {change}{price(found)}"


def price(found: Compaction) -> str:
    waited = "" if found.seconds is None else f" · {formats.stall(found.seconds)}"
    cost = tokens(found.tokens or 0)
    return f"{waited} · cost {f'~{cost} (estimate)' if found.tokens_estimated else cost}"


def cache_miss(call: Call) -> str:
    return f"cache miss · {tokens(call.usage.input)} paid again"


def doing(activity: Activity, now: float) -> str:
    elapsed = now - activity.since
    if activity.busy:
        return f"{'waiting for you' if activity.state == 'waiting' else activity.state} {formats.stopwatch(elapsed)}"
    if activity.state == "silent":
        return f"silent for {formats.span(elapsed)}"
    if activity.state == "idle":
        return "idle" if elapsed < formats.MINUTE * 2 else f"idle {formats.span(elapsed)}"
    return f"{'agy stopped' if activity.state == 'died' else 'failed'} {formats.clock(activity.since, now)}"
