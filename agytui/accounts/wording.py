"""Quota in words, the same in the dashboard, the commands and the status line."""

from agytui import formats
from agytui.accounts.pool import Account, Pool
from agytui.accounts.readings import Reading
from agytui.accounts.rules import SWITCHES
from agytui.accounts.standing import STALE_SECONDS, Bar


def figure(bar: Bar) -> str:
    if bar.note == "disabled":
        return "off"
    return "?" if bar.remaining is None else formats.percent(bar.remaining)


def drawn(bar: Bar, width: int) -> tuple[str, str]:
    """The filled and the empty part. Unknown and blocked look like neither 0% nor 100%."""
    if bar.note == "disabled":
        return "", "╳" * width
    return ("", "·" * width) if bar.remaining is None else formats.bar(bar.remaining, width)


def reset(bar: Bar, now: float, *, brief: bool = False) -> str:
    if bar.note == "expired":
        return "reset since the reading"
    if bar.resets_at is None:
        if bar.note == "disabled":
            return "blocked by the other window"
        if bar.note == "error":
            return "quota error, reset unknown"
        return "not used yet" if bar.remaining == 1 else "reset time unknown"
    time = formats.clock(bar.resets_at, now)
    if bar.resets_at <= now:
        return f"was due {time}"
    verb = "" if brief else "back " if bar.blocked else "resets "
    return f"{verb}in {formats.span(bar.resets_at - now)} · {time}"


def age(reading: Reading, now: float) -> str:
    if not reading.buckets:
        return ""
    ago = "age unknown" if now - reading.at < -formats.MINUTE else f"{formats.span(now - reading.at)} ago"
    return ago + (", stale" if is_stale(reading, now) else "")


def is_stale(reading: Reading, now: float) -> bool:
    """So is one from the future, whose age is unknown: the clock has been set back."""
    return bool(reading.buckets) and not -formats.MINUTE <= now - reading.at <= STALE_SECONDS


def settings(account: Account, pool: Pool) -> str:
    """Whatever is not as it is by default."""
    parts = (
        account.trouble.replace("_", " "),
        "" if account.enabled else "disabled",
        "pinned" if account.id == pool.pinned else "",
        *(name for name in SWITCHES if getattr(account, name)),
        f"cap {formats.tokens(account.spending_cap)}" if account.spending_cap else "",
        f"proxy {account.proxy}" if account.proxy else "",
    )
    return ", ".join(filter(None, parts))
