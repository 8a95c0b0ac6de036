"""Compactions, cache misses, errors and files that cannot be read, newest first."""

import re
import textwrap
from collections.abc import Iterator
from itertools import islice

from rich.console import Console
from rich.text import Text

from agytui import formats
from agytui.accounts.rules import check_running
from agytui.conversations import wording
from agytui.errors import Problem
from agytui.ui.lines import wrapped
from agytui.ui.pane import Pane
from agytui.ui.scene import Scene

_MARKS = {"info": "◆", "warn": "▲", "bad": "✗"}


class EventsPane(Pane):
    _more = False

    def titles(self, now: float) -> tuple[str, str]:
        problems = len(self.scene.survey.problems)
        more = self.scene.keys.fill("{events} shows all") if self._more else ""
        return "Events" + (f" · {formats.plural(problems, 'problem')}" if problems else ""), more

    async def on_click(self) -> None:
        await self.app.run_action("flow('looking.events')")

    def lines(self, width: int, now: float) -> list[Text]:
        lines = list(islice(event_lines(self.app.console, self.scene, width, now), self.size.height + 1))
        self._more = len(lines) > self.size.height
        return lines or self.paragraph("Compactions, cache misses and errors show here.", width)


def event_lines(console: Console, scene: Scene, width: int, now: float) -> Iterator[Text]:
    for at, level, text in _entries(scene, now):
        time = "" if at is None else "now" if at == now else formats.clock(at, now)
        head = Text.assemble((_MARKS[level], level), (f" {time}" if time else "", "muted"), " ")
        style = "" if level == "info" else level
        if head.cell_len + len(text) <= width:
            yield head + Text(text, style)
            continue
        gist, _, rest = text.partition(" · ")
        if head.cell_len + len(gist) > width:
            room = max(1, width - head.cell_len)
            gist = textwrap.wrap(text, room, break_on_hyphens=False, break_long_words=False)[0][:room]
            gist = re.sub(r" \S+ →$", "", gist)  # a change of size stays on one line
            rest = text[len(gist) :].lstrip(" ·")
        yield head + Text(gist, style)
        yield from (Text("  ") + line for line in wrapped(console, rest, width - 2, "muted"))


def _entries(scene: Scene, now: float) -> Iterator[tuple[float | None, str, str]]:
    viewed, state = scene.viewed, scene.activity(now)
    try:
        check_running(scene.survey.pool)
    except Problem as halt:
        yield None, "bad", f"stopped · {halt}"
    if viewed and state:
        if state.state == "compacting":
            yield now, "warn", f"{wording.doing(state, now)} · agy is writing a summary"
        elif state.state in ("died", "silent"):
            yield state.since, "bad", scene.keys.fill("the turn never finished · {resume} takes it up")
        elif viewed.gauge and viewed.gauge.near:
            yield now, "warn", f"context {formats.percent(viewed.gauge.share)} full · {wording.outlook(viewed.gauge)}"
    happenings = [*(viewed.happenings if viewed else ()), *scene.notices]
    for happening in sorted(happenings, key=lambda happening: happening.at)[::-1]:
        yield happening.at, happening.level, " · ".join(filter(None, (happening.text, scene.keys.fill(happening.hint))))
    for problem in scene.survey.problems:
        yield None, "bad", problem
