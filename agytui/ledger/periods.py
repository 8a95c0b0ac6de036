"""A stretch of time, in the person's own time zone."""

import math
import re
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from agytui.formats import DAY, HOUR

_UNITS = {"h": HOUR, "d": DAY, "w": 7 * DAY}
_DAYS_AGO = {"today": 0, "yesterday": 1}


class Period(NamedTuple):
    """From `since`, up to but not including `until`."""

    since: float = -math.inf
    until: float = math.inf


ALL_TIME = Period()


def midnight(day: date) -> float:
    return datetime.combine(day, time()).timestamp()


def days(first: date, last: date) -> Period:
    """Whole days, which are not all 24 hours long."""
    return Period(midnight(first), midnight(last + timedelta(1)))


def parse_moment(text: str, now: float) -> Period:
    """A day is all of that day; a time has no length. Raises ValueError or OverflowError."""
    word = text.strip().upper()
    if found := re.fullmatch(r"(\d{1,6}) ?([hdw])", word.lower()):
        moment = max(0, now - int(found[1]) * _UNITS[found[2]])
    elif word.lower() in _DAYS_AGO:
        day = date.fromtimestamp(now) - timedelta(_DAYS_AGO[word.lower()])
        return days(day, day)
    elif len(word) <= len("2027-01-31") and "W" not in word:
        return days(date.fromisoformat(word), date.fromisoformat(word))
    else:
        moment = datetime.fromisoformat(word).timestamp()
    return Period(moment, moment)


def describe(period: Period) -> str:
    def local(moment: float) -> str:
        return datetime.fromtimestamp(moment).astimezone().strftime("%Y-%m-%d %H:%M %Z")

    since = f"from {local(period.since)}" if math.isfinite(period.since) else ""
    until = f"until {local(period.until)}" if math.isfinite(period.until) else ""
    return f"{since} {until}".strip() or "all history"
