"""Decides when an account's quota is worth a notification. The clock is passed in."""

from collections.abc import Iterator

from agytui import formats
from agytui.accounts import wording
from agytui.accounts.standing import Bar, Facts, bars
from agytui.config.schema import Occasion
from agytui.supervisor.alerts.occasions import Alert

_SAME_RESET = 10 * formats.MINUTE
_RECOVERED = 0.05


class QuotaLookout:
    """For one account. Only a change is news, so the first look gives nothing."""

    def __init__(self, started: float) -> None:
        self._started = started
        self._before: dict[str, Bar] | None = None
        self._low: set[str] = set()

    @property
    def awaits_reset(self) -> bool:
        return any(bar.blocked for bar in (self._before or {}).values())

    def look(self, facts: Facts, low_at: float, now: float) -> list[Alert]:
        shown = {bar.id: bar for bar in bars(facts, now)}
        # A bucket that hovers around the mark stays low until it has clearly recovered.
        low = {
            bar.id
            for bar in shown.values()
            if bar.remaining is not None and bar.remaining <= (low_at + _RECOVERED if bar.id in self._low else low_at)
        }
        heard_at = max((facts.reading.at, *(wall.at for wall in facts.walls)))
        found: list[tuple[Occasion, Bar, str]] = []
        if self._before is not None:
            found += _returns(self._before, shown, facts.reading.at >= heard_at, now)
            if heard_at >= self._started:  # indexing brings old quota errors to light, too
                found += _falls(self._before, shown, low - self._low, now)
        self._before, self._low = shown, low
        return [
            Alert(
                occasion,
                f"{occasion} {facts.account.id} {bar.id} {bar.blocked} {(bar.resets_at or now) // _SAME_RESET}",
                now,
                f"{facts.account.name}: {bar.label} {text}",
                account=facts.account.name,
            )
            for occasion, bar, text in found
        ]


def _falls(
    before: dict[str, Bar], shown: dict[str, Bar], newly_low: set[str], now: float
) -> Iterator[tuple[Occasion, Bar, str]]:
    were_blocked = {bar.pool for bar in before.values() if bar.blocked}
    for bar in shown.values():
        reset = f", resets {formats.clock(bar.resets_at, now)}" if bar.resets_at else ""
        if bar.blocked and bar.note != "disabled" and bar.pool not in were_blocked:
            yield "quota_low", bar, f"is spent{reset}"
        elif not bar.blocked and bar.id in newly_low:
            yield "quota_low", bar, f"has {wording.figure(bar)} left{reset}"


def _returns(
    before: dict[str, Bar], shown: dict[str, Bar], freshly_read: bool, now: float
) -> Iterator[tuple[Occasion, Bar, str]]:
    """Once no bucket of a pool blocks it. An error that named no reset time only lapses, which proves nothing."""
    blocked = {bar.pool for bar in shown.values() if bar.blocked}
    freed = {bar.pool: bar for bar in before.values() if bar.blocked and bar.note != "disabled"}
    for pool, bar in freed.items():
        refilled = freshly_read and any(other.remaining for other in shown.values() if other.pool == pool)
        if pool not in blocked and (refilled or (bar.resets_at and bar.resets_at <= now)):
            yield "quota_back", bar, "is back"
