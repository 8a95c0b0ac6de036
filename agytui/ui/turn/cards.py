"""Draws a step as lines."""

from typing import NamedTuple

from rich.console import Console
from rich.text import Text
from textual.strip import Strip

from agytui import formats
from agytui.conversations.model import Checkpoint, Failure, Note, Prompt, Reply, Status, Step, Tool
from agytui.text import one_line
from agytui.ui.lines import joined, spread, to_strip, wrapped
from agytui.ui.turn.prose import Prose

TEXT_LIMIT = 100_000
_PREVIEW = 6
_PROMPT_PREVIEW = 12
_DIFF_STYLES = {"+": "added", "-": "removed"}


class Look(NamedTuple):
    """All that a card depends on besides its step."""

    width: int
    unfolded: bool
    remark: str
    workspace: str
    elapsed: int | None
    """Seconds so far, for a step that is really running."""


class Cards:
    def __init__(self, console: Console, dark: bool) -> None:
        self._console = console
        self._prose = Prose(console, dark)

    def draw(self, step: Step, look: Look) -> list[Strip]:
        match step:
            case Prompt():
                return self._strips(self._prompt(step, look))
            case Reply():
                return self._reply(step, look)
            case Tool():
                return self._strips(self._tool(step, look))
            case Checkpoint():
                return self._checkpoint(step, look)
            case Failure():
                style, mark = ("bad", "✗") if step.fatal else ("warn", "↻")
                said = self._hanging(Text(f"{mark} ", style), step.message, look.width, style)
                return self._strips(said + self._quoted(step.details, look.width) * look.unfolded)
            case Note() if look.unfolded:
                return self._strips(self._hanging(Text("· ", "muted"), step.text, look.width, "muted"))
            case Note():
                return self._strips([spread(Text(f"· {one_line(step.text)}", "muted"), Text(), look.width)])
        return []

    def _prompt(self, step: Prompt, look: Look) -> list[Text]:
        head = Text("you  " if step.status != Status.QUEUED else "next ", "key")
        lines = self._hanging(head, step.text, look.width, "bold")
        if not look.unfolded and len(lines) > _PROMPT_PREVIEW:
            lines[_PROMPT_PREVIEW - 1 :] = [Text(f"     ⋮ {len(lines) - _PROMPT_PREVIEW + 1:,} more lines", "muted")]
        return ([Text()] if step.index else []) + lines

    def _reply(self, step: Reply, look: Look) -> list[Strip]:
        lines = [Text(f"▲ {look.remark}", "warn")] if look.remark else []
        thinking = look.elapsed is not None and not step.text
        # A call that only picks a tool often has a token count and no words; a line for each would bury the turn.
        if step.thinking or thinking or (step.thinking_tokens and (step.text or step.thinking_tokens >= 500)):
            took = f" for {formats.span(step.thinking_seconds)}" if step.thinking_seconds >= 1 else ""
            count = f" · {formats.tokens(step.thinking_tokens)} tokens" if step.thinking_tokens else ""
            mark = "·" if not step.thinking else "▾" if look.unfolded else "▸"
            said = f"thinking {formats.stopwatch(look.elapsed or 0)}" if thinking else f"thought{took}{count}"
            lines.append(Text(f"{mark} {said}", "muted"))
        if look.unfolded:
            lines += self._quoted(step.thinking, look.width, "thought")
        caret = " ▍" if look.elapsed is not None and step.text and not step.text.rstrip().endswith("```") else ""
        body = self._prose.render(_capped(step.text).rstrip() + caret, look.width) if step.text else []
        stopped = step.status in (Status.CANCELED, Status.INTERRUPTED) or (step.in_flight and look.elapsed is None)
        return self._strips(lines) + body + self._strips([Text("⊘ interrupted", "warn")] if stopped else [])

    def _tool(self, step: Tool, look: Look) -> list[Text]:
        mark, outcome = _outcome(step, look)
        name = step.name if step.action == "other" else step.action
        target = step.target if step.action == "run" else formats.short_path(step.target, look.workspace)
        head = Text.assemble(mark, " ", (f"{name:<6}", "muted"), " ", one_line(target))
        right = joined((outcome, Text(look.remark, "warn")))
        lines = [spread(head, right, look.width)]
        if look.unfolded:
            hidden = step.target if "\n" in step.target or head.cell_len + right.cell_len >= look.width else ""
            started = "\n".join(f"conversation {child}" for child in step.children)
            for text in (hidden, step.details, started, step.output):
                lines += self._quoted(text, look.width)
            lines += self._diff(step.diff, look.width)
        elif step.diff and not step.failed:
            diff = [line for line in step.diff.split("\n") if line.strip()]
            first = max(0, next((n for n, line in enumerate(diff) if line[0] in "+-"), 0) - 1)
            lines += self._diff("\n".join(diff[first : first + _PREVIEW]), look.width, wrap=False)
            if rest := sum(line[:1] in "+-" for line in diff[first + _PREVIEW :]):
                lines.append(Text(f"  ⋮ {formats.plural(rest, 'more changed line')}", "muted"))
        elif step.action == "run" and (step.failed or step.in_flight):
            tail = [line for line in step.output[-4000:].split("\n") if line.strip(" -=")][-_PREVIEW // 2 :]
            lines += [
                spread(Text.assemble(("  │ ", "rule"), (one_line(line), "muted")), Text(), look.width) for line in tail
            ]
        return lines + self._quoted(step.error if look.unfolded else one_line(step.error), look.width, "bad")

    def _checkpoint(self, step: Checkpoint, look: Look) -> list[Strip]:
        if step.title_only:
            return self._strips(
                [spread(Text(f"· titled “{step.title}”", "muted"), Text(), look.width)] if step.title else []
            )
        if look.elapsed is not None:
            said, style = f"compacting {formats.stopwatch(look.elapsed)}", "warn"
        else:
            said, style = look.remark or "compaction never finished", "info"
        rule = Text.assemble(("── ", style), (f"{said} ", style))
        if rule.cell_len > look.width:
            lines = wrapped(self._console, said, look.width, style)
        else:
            lines = [rule + Text("─" * (look.width - rule.cell_len), style)]
        if look.unfolded:
            return self._strips(lines) + self._prose.render(_capped(step.summary), look.width)
        gist = Text(f"▸ summary: {one_line(step.summary).replace('**', '')}", "muted")
        return self._strips(lines + ([spread(gist, Text(), look.width)] if step.summary else []))

    def _diff(self, diff: str, width: int, *, wrap: bool = True) -> list[Text]:
        lines = []
        for line in diff.split("\n") if diff else ():
            style = _DIFF_STYLES.get(line[:1], "muted")
            for part in wrapped(self._console, line, width - 2) if wrap else [Text(line[: width * 2].expandtabs(4))]:
                lines.append(Text.assemble("  ", (spread(part, Text(), width - 2).plain, style)))
        return lines

    def _quoted(self, text: str, width: int, style: str = "") -> list[Text]:
        lines = wrapped(self._console, _capped(text).strip("\n"), width - 4, style) if text.strip() else []
        return [Text.assemble(("  │ ", "rule"), line) for line in lines]

    def _hanging(self, head: Text, text: str, width: int, style: str) -> list[Text]:
        lines = wrapped(self._console, _capped(text).strip("\n"), width - head.cell_len, style)
        return [Text.assemble(" " * head.cell_len if number else head, line) for number, line in enumerate(lines)]

    def _strips(self, lines: list[Text]) -> list[Strip]:
        return [to_strip(self._console, line) for line in lines]


def source_text(step: Step) -> str:
    """What the copy key takes: the text itself, not its layout."""
    match step:
        case Prompt() | Note():
            return step.text
        case Reply():
            return step.text or step.thinking
        case Tool():
            return "\n".join(filter(None, (step.target, step.details, step.diff, step.output, step.error)))
        case Failure():
            return step.details
        case Checkpoint():
            return step.summary or step.title
    return ""


def _outcome(step: Tool, look: Look) -> tuple[Text, Text]:
    if step.status == Status.WAITING and look.elapsed is not None:
        return Text("?", "warn"), Text("waiting for you", "warn")
    if look.elapsed is not None:
        return Text("●", "accent"), Text(formats.stopwatch(look.elapsed), "accent")
    if step.in_flight or step.status in (Status.CANCELED, Status.INTERRUPTED):
        return Text("⊘", "warn"), Text("never finished" if step.in_flight else "cancelled", "warn")
    if step.failed:
        return Text("✗", "bad"), Text(f"exit {step.exit_code}" if step.exit_code else "failed", "bad")
    if step.diff:
        return Text("✓", "good"), Text.assemble((f"+{step.added}", "good"), " ", (f"−{step.removed}", "bad"))
    size = f"{formats.tokens(step.size)} bytes".replace("K bytes", " kB").replace("M bytes", " MB") if step.size else ""
    return Text("✓", "good"), Text("exit 0" if step.exit_code == 0 else size, "muted")


def _capped(text: str) -> str:
    if len(text) <= TEXT_LIMIT:
        return text
    # In whole thousands, so that the cut in a growing reply seldom moves.
    half, left_out = TEXT_LIMIT // 2, -(-(len(text) - TEXT_LIMIT) // 1000) * 1000
    return f"{text[:half]}\n\n⋮ {left_out:,} characters left out; a copy has all\n\n{text[half + left_out :]}"
