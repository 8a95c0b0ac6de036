"""Keys that only change what is shown."""

import time

from rich.text import Text

from agytui.errors import Problem
from agytui.ui.dialogs import Dialog, text_width
from agytui.ui.flows.desk import Desk
from agytui.ui.keymap import checked
from agytui.ui.lines import wrapped
from agytui.ui.panes.events import event_lines

_COLUMN = 17
_STYLES = {"ok": "good", "note": "muted", "warn": "warn", "fail": "bad"}


async def next_conversation(desk: Desk, step: int) -> None:
    if not desk.supervisor.follow_next(step):
        raise Problem("There is no other conversation.")


async def events(desk: Desk) -> None:
    lines = list(event_lines(desk.app.console, desk.scene, text_width(desk.app), time.time()))
    await desk.show(Dialog("Events", lines or [Text("None so far.", "muted")]))


async def doctor(desk: Desk) -> None:
    from agytui.supervisor.doctor.examination import examine
    from agytui.supervisor.doctor.finding import MARKS

    slow = desk.app.set_timer(1, lambda: desk.tell("Checking the set-up…"))
    try:
        findings = await examine(lambda config: checked(config.keys).mistakes)
    finally:
        slow.stop()
    lines, width = [], text_width(desk.app)
    for finding in findings:
        head = Text.assemble((f"{MARKS[finding.status]} {finding.check}", _STYLES[finding.status]))
        head.pad_right(_COLUMN - head.cell_len)
        fix = f"\n→ {finding.fix}" if finding.fix else ""
        for line in wrapped(desk.app.console, Text.assemble(finding.text, (fix, "muted")), width - _COLUMN):
            lines.append(head + line)
            head = Text(" " * _COLUMN)
    await desk.show(Dialog("Doctor", lines))
