"""Figures and times as people read them."""

import math
import os
from datetime import UTC, datetime
from functools import cache

MINUTE, HOUR, DAY = 60, 3600, 86400


def tokens(count: int) -> str:
    """Three significant digits at most: 950, 9.8K, 208K, 1.2M."""
    for unit, size in (("B", 10**9), ("M", 10**6), ("K", 10**3)):
        if count >= size * 0.9995:
            scaled = count / size
            return (f"{scaled:.1f}".removesuffix(".0") if scaled < 9.95 else f"{scaled:.0f}") + unit
    return str(count)


def percent(fraction: float) -> str:
    """A whole percentage that says 0% or 100% only when that is exact."""
    if 0 < fraction < 0.01:
        return "<1%"
    return f"{min(round(fraction * 100), 99 if fraction < 1 else 10**6)}%"


def roughly(figure: str, estimated: bool = True) -> str:
    """The mark of an estimate."""
    return f"~{figure}" if estimated and not figure.startswith("<") else figure


def span(seconds: float) -> str:
    """A length of time in its two largest units."""
    whole = max(0, int(seconds))
    if whole < 100:
        return f"{whole} s"
    if whole < HOUR:
        return f"{whole // MINUTE} min"
    if whole < DAY:
        return f"{whole // HOUR} h {whole % HOUR // MINUTE} min".removesuffix(" 0 min")
    return f"{whole // DAY} d {whole % DAY // HOUR} h".removesuffix(" 0 h")


def stall(seconds: float) -> str:
    """A measured wait, with tenths when it is short."""
    return f"{seconds:.1f} s" if seconds < 9.95 else f"{seconds:.0f} s"


def stopwatch(seconds: float) -> str:
    minutes, rest = divmod(max(0, int(seconds)), MINUTE)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def clock(moment: float, now: float) -> str:
    """Local time, with the weekday or the date when it is not today."""
    then, today = datetime.fromtimestamp(moment), datetime.fromtimestamp(now)
    days = abs((then.date() - today.date()).days)
    return then.strftime("%H:%M" if days == 0 else "%a %H:%M" if days < 7 else "%d %b %H:%M")


def rfc3339(moment: float | None) -> str | None:
    return None if moment is None else datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def bar(fraction: float, width: int) -> tuple[str, str]:
    """The filled and the empty part of a bar. Only an exact 0 looks empty, and only an exact 1 looks full."""
    filled = min(math.ceil(fraction * width - 0.5), width - (fraction < 1)) if fraction > 0 else 0
    filled = max(filled, int(fraction > 0))
    return "█" * filled, "░" * (width - filled)


def short_path(path: str | os.PathLike[str], base: str = "") -> str:
    """A path relative to `base` if it is inside, or else with the home folder as `~`."""
    text = os.fspath(path)
    homes = _spellings(os.path.expanduser("~"))
    if text in homes:
        return "~"
    for folder, stand_in in ((base, ""), *((home, "~" + os.sep) for home in homes)):
        prefix = folder.rstrip(os.sep) + os.sep
        if len(prefix) > 1 and text.startswith(prefix):
            return stand_in + text[len(prefix) :]
    return text


@cache
def _spellings(folder: str) -> tuple[str, str]:
    return folder, os.path.realpath(folder)
