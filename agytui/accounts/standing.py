"""What an account has left, as a pure function of its reading, its quota errors and the clock."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from agytui.accounts.pool import Account, Trouble
from agytui.accounts.readings import Reading, load_reading
from agytui.agy.quota import Bucket
from agytui.agy.walls import Wall
from agytui.formats import HOUR, MINUTE

STALE_SECONDS = 30 * MINUTE
_UNKNOWN_RESET = 15 * MINUTE
_SAME_RESET = 10 * MINUTE
_CLEARLY_LEFT = 0.05
_POOLS = {"gemini": "Gemini", "3p": "Claude", "argon": "Argon"}
_FAMILY_WORDS = {"gemini", "claude"}
_WINDOWS = {"5h": "5h", "weekly": "week", "monthly": "month"}

State = Literal["ready", "limited", "spent", "unknown", "disabled"] | Trouble


class Facts(Struct, frozen=True):
    """All that is stored about an account."""

    account: Account
    reading: Reading = Reading()
    walls: tuple[Wall, ...] = ()
    last_replies: dict[str, float] = {}
    """When each model last answered, if that was after a wall."""

    @classmethod
    def without_ledger(cls, account: Account) -> "Facts":
        return cls(account, load_reading(account.id))


class Bar(Struct, frozen=True):
    id: str
    remaining: float | None
    resets_at: float | None
    blocked: bool = False
    note: Literal["", "disabled", "error", "expired"] = ""

    @property
    def pool(self) -> str:
        """Its id without the window, so a bucket for one model, as Argon has, is a pool of its own."""
        return "argon" if "argon" in self.id.lower() else self.id.rpartition("-")[0] or self.id

    @property
    def window(self) -> str:
        return _WINDOWS.get(self.id.rpartition("-")[2], "")

    @property
    def label(self) -> str:
        usual = self.id in _POOLS or (self.pool in _POOLS and self.window)
        return f"{_POOLS[self.pool]} {self.window}".strip() if usual or self.pool == "argon" else self.id


def bars(facts: Facts, now: float) -> list[Bar]:
    reading = facts.reading
    shown = [_bar(bucket, reading, now) for bucket in reading.buckets]
    for wall in facts.walls:
        pool = pool_of(wall.model, shown)
        if now < (wall.resets_at or wall.at + _UNKNOWN_RESET) and not _is_lifted(wall, pool, facts, shown):
            hit = _bar_hit(wall, pool, shown)
            shown = [*(bar for bar in shown if bar.id != hit), Bar(hit, 0, wall.resets_at, True, "error")]
    order = [*_POOLS, *sorted({bar.pool for bar in shown})]
    return sorted(shown, key=lambda bar: (order.index(bar.pool), bar.window != "5h", bar.id))


def pool_of(model: str, shown: Iterable[Bar]) -> str:
    """A model draws on its family's buckets, unless the account has one that names it."""
    name, pools = model.lower(), {bar.pool for bar in shown}
    words = set(re.findall(r"[a-z]+", name)) - _FAMILY_WORDS
    if own := [pool for pool in sorted(pools - {*_POOLS}) if words.intersection(pool.lower().split("-"))]:
        return own[0]
    if "claude" in name or "gpt" in name:
        return "3p"
    if ("argon" in name or "g1-pro" in name) and ("argon" in pools or "gemini" not in pools):
        return "argon"
    return "gemini"


def tightest(shown: Sequence[Bar], model: str = "") -> Bar | None:
    """The bucket that stops `model` first; with no model, the lowest of all."""
    pool = pool_of(model, shown)
    known = [bar for bar in shown if (bar.blocked or bar.remaining is not None) and (not model or bar.pool == pool)]
    blocked = [bar for bar in known if bar.blocked]
    if blocked:
        return max(blocked, key=lambda bar: bar.resets_at or 0)
    return min(known, key=lambda bar: bar.remaining or 0, default=None)


def state(account: Account, shown: Sequence[Bar]) -> State:
    if account.trouble or not account.enabled:
        return account.trouble or "disabled"
    blocked = {bar.pool for bar in shown if bar.blocked}
    if blocked:
        unread = all(bar.note == "error" for bar in shown)  # so the other pools are unknown
        return "limited" if unread or any(bar.pool not in blocked for bar in shown) else "spent"
    return "ready" if account.kind != "personal" or any(bar.remaining is not None for bar in shown) else "unknown"


def _bar(bucket: Bucket, reading: Reading, now: float) -> Bar:
    bar = Bar(bucket.id, bucket.remaining, bucket.resets_at, bucket.disabled or bucket.remaining == 0)
    ends = bucket.resets_at
    if bucket.disabled:  # by the pool's other window, and for as long as that one is spent
        others = (Bar(other.id, other.remaining, other.resets_at) for other in reading.buckets if other.remaining == 0)
        ends = ends or max((other.resets_at or 0 for other in others if other.pool == bar.pool), default=0)
        bar = replace(bar, note="disabled")
    if ends and now >= (ends if ends > reading.at else reading.at + _UNKNOWN_RESET):
        return Bar(bucket.id, None, None, note="expired")
    return bar


def _is_lifted(wall: Wall, pool: str, facts: Facts, shown: Sequence[Bar]) -> bool:
    """Before its time, as by a new plan or an early reset: the pool has answered since, or a reading has quota."""
    reading = facts.reading
    answered = any(at > wall.at and pool_of(model, shown) == pool for model, at in facts.last_replies.items())
    own = [bar for bucket in reading.buckets if (bar := _bar(bucket, reading, reading.at)).pool == pool]
    covered = any((bar.window == "5h") == _is_short(wall) for bar in own)
    refilled = covered and all(not bar.blocked and (bar.remaining or 0) > _CLEARLY_LEFT for bar in own)
    return answered or wall.at < reading.since or (refilled and reading.sure_since > wall.at)


def _is_short(wall: Wall) -> bool:
    return (wall.resets_at or wall.at) - wall.at <= 5 * HOUR


def _bar_hit(wall: Wall, pool: str, shown: Sequence[Bar]) -> str:
    """The error does not name its bucket, but its reset time mostly tells."""
    own = [bar for bar in shown if bar.pool == pool]
    resets_at = wall.resets_at or wall.at
    same = [bar for bar in own if bar.resets_at and abs(bar.resets_at - resets_at) < _SAME_RESET]
    short = _is_short(wall)
    fitting = [bar for bar in own if (bar.window == "5h") == short] or (own if short else [])
    return next((bar.id for bar in (*same, *fitting)), pool if pool in _POOLS else f"{pool}-quota")
