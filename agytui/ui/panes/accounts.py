"""The accounts, each with its state and its tightest bucket."""

from rich.text import Text
from textual import events

from agytui import formats
from agytui.accounts import wording
from agytui.accounts.standing import Facts, bars, state, tightest
from agytui.ui import bindings
from agytui.ui.lines import level, spread
from agytui.ui.pane import Pane

_ROWS = 8
_KINDS = {"personal": "no reading", "api-key": "API key", "enterprise": "Enterprise", "cloud": "Cloud"}
_STATES = {
    "signed_out": "signed out",
    "eligibility": "not eligible",
    "verification": "verify",
    "suspension": "suspended",
}


class AccountsPane(Pane, can_focus=True):
    BINDINGS = [*bindings.ACCOUNTS]

    cursor = 0

    def titles(self, now: float) -> tuple[str, str]:
        return "Accounts", ""

    def lines(self, width: int, now: float) -> list[Text]:
        known, rows = self.scene.survey.accounts, _ROWS if self.roomy else _ROWS // 2
        active = next((n for n, facts in enumerate(known) if facts is self.scene.facts), 0)
        self.cursor = min(self.cursor, len(known) - 1) if self.has_focus and known else active
        first = max(0, min(self.cursor - rows // 2, len(known) - rows))
        lines = []
        for position, facts in list(enumerate(known))[first : first + rows]:
            name = Text.assemble(("▶ " if position == active else "  ", "accent"), (f"{position + 1} ", "muted"))
            under_cursor = self.has_focus and position == self.cursor
            name.append(facts.account.name, "reverse" if under_cursor else "bold" if position == active else "")
            name.append(" ⚑" if facts.account.id == self.scene.survey.pool.pinned else "", "accent")
            name.apply_meta({"account": position})
            lines.append(spread(name, self._summary(facts, now), width))
            if facts.reading.email and self.roomy and len(known) <= _ROWS // 2:
                lines.append(Text(f"    {facts.reading.email}", "muted"))
        return lines or [Text("Looking…", "muted")]

    def action_move(self, step: int) -> None:
        self.cursor = (self.cursor + step) % max(1, len(self.scene.survey.accounts))
        self.redraw()

    async def on_click(self, event: events.Click) -> None:
        """One click points at an account, and a double click switches to it."""
        if (position := event.style.meta.get("account")) is not None:
            self.action_move(position - self.cursor)
            if event.chain == 2:
                await self.action_switch()

    async def action_switch(self) -> None:
        await self.app.run_action(f"flow('driving.switch', {self.cursor + 1})")

    def watch_has_focus(self, _has_focus: bool) -> None:
        super().watch_has_focus(_has_focus)
        self.redraw()

    def _summary(self, facts: Facts, now: float) -> Text:
        account, shown = facts.account, bars(facts, now)
        if account.trouble or not account.enabled:
            return Text(_STATES.get(state(account, shown), "disabled"), "bad" if account.enabled else "muted")
        bar = tightest(shown, self.scene.model) or tightest(shown)
        if bar is None:
            return Text(_KINDS[account.kind], "muted")
        if bar.blocked:
            return Text(f"back {formats.clock(bar.resets_at, now)}" if bar.resets_at else "blocked", "bad")
        stale = wording.is_stale(facts.reading, now)
        return Text.assemble(
            ("stale" if stale else state(account, shown), "muted"),
            (f" {wording.figure(bar):>4}", level(1 - (bar.remaining or 0))),
        )
