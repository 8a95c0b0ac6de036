"""How full the context window is, how it got there, and what fills it."""

from collections.abc import Sequence
from itertools import cycle, groupby

from rich.text import Text

from agytui import formats
from agytui.conversations import wording
from agytui.conversations.gauge import Gauge, history
from agytui.conversations.model import Call
from agytui.supervisor.events import Viewed
from agytui.ui.lines import EIGHTHS, joined, level, spread
from agytui.ui.pane import Pane

_GRAPH_ROWS = 4
_SIDE = 28


class ContextPane(Pane):
    _calls: tuple[Call, ...] = ()
    _history: Sequence[int] = ()

    def titles(self, now: float) -> tuple[str, str]:
        return "Context", "last known" if self.scene.failure and self.scene.viewed else ""

    def lines(self, width: int, now: float) -> list[Text]:
        viewed, rows = self.scene.viewed, _GRAPH_ROWS if self.roomy else 1
        if viewed is None or viewed.gauge is None:
            waiting = self.paragraph("The gauge appears with the first model call.", width)
            return waiting + [Text()] * (rows + 3 - len(waiting))
        gauge = viewed.gauge
        figure = Text.assemble(
            (wording.fill(gauge), "bold"), (f" {formats.percent(gauge.share):>4}", level(gauge.share))
        )
        filled, empty = formats.bar(min(gauge.share, 1), max(4, width - figure.cell_len - 1))
        if viewed.conversation.calls is not self._calls:
            self._calls, self._history = viewed.conversation.calls, history(viewed.conversation.calls)
        graph = _graph(self._history, gauge.limit, max(1, width - _SIDE), rows)
        outlook, shares = self._outlook(gauge, now), self._shares(viewed)
        side = [outlook, *shares, Text(), Text(), Text()] if self.roomy else [outlook]
        return [
            Text.assemble((filled, level(gauge.share)), (empty, "rule"), " ", figure),
            *(spread(row, note, width) for row, note in zip(graph, side, strict=False)),
            _axis(viewed, len(self._history), width) if self.roomy else joined(shares, width),
            _parts(viewed, width),
        ]

    def _outlook(self, gauge: Gauge, now: float) -> Text:
        state = self.scene.activity(now)
        if state and state.state == "compacting":
            return Text(wording.doing(state, now), "warn")
        return Text(f"▲ {wording.outlook(gauge)}", "warn") if gauge.near else Text(wording.outlook(gauge))

    def _shares(self, viewed: Viewed) -> list[Text]:
        usage, subagents = viewed.usage, self.scene.survey.subagents.total
        spent = formats.tokens(usage.total) + (f" + {formats.tokens(subagents)} agents" if subagents else "")
        shares = (
            ("cache", formats.percent(usage.cache_read / usage.prompt) if usage.prompt else "?"),
            ("thinking", formats.percent(usage.thinking / usage.output) if usage.output else "?"),
            ("spent", spent),
        )
        return [Text.assemble((f"{name} ", "muted"), value) for name, value in shares]


def _graph(values: Sequence[int], limit: int, width: int, rows: int) -> list[Text]:
    """A column for each of the latest calls, with the limit at the top."""
    columns = values[-width:]
    thickness = 2 if rows > 1 and len(columns) * 2 <= width else 1
    lines = [Text() for _ in range(rows)]
    for style, run in groupby(columns, lambda value: level(value / limit).replace("good", "accent")):
        heights = [max(1, round(min(value / limit, 1) * rows * 8)) for value in run]
        for row, line in enumerate(reversed(lines)):
            line.append("".join(EIGHTHS[max(0, min(8, height - row * 8))] * thickness for height in heights), style)
    return lines


def _axis(viewed: Viewed, calls: int, width: int) -> Text:
    conversation, room = viewed.conversation, max(1, width - _SIDE)
    shown = formats.plural(calls, "call") if calls <= room else f"last {room} of {calls:,} calls"
    compactions = sum(not found.silent for found in conversation.compactions)
    return Text(f"{shown} · {formats.plural(compactions, 'compaction')}", "muted")


def _parts(viewed: Viewed, width: int) -> Text:
    parts = viewed.conversation.context.parts if viewed.conversation.context else ()
    if not parts:
        return Text("agy did not record what fills the window.", "muted")
    return joined(
        (
            Text.assemble((f"{name} ", style), formats.tokens(size))
            for (name, size), style in zip(parts, cycle(("accent", "second", "third")))
        ),
        width,
    )
