"""The newest quota reading of each account, in a small file that the status line can write without the ledger."""

from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from agytui import records
from agytui.agy.quota import Bucket
from agytui.formats import MINUTE
from agytui.paths import data_dir, open_private, private_dir

_FOLDER = "readings"
_REFRESH_SECONDS = 10
_LAG_SECONDS = 10 * MINUTE
LOG_BYTES = 2**20
"""Of each of an account's two logs: about 2,000 readings."""


class Reading(Struct, frozen=True):
    at: float = 0
    """When the buckets were reported."""
    email: str = ""
    plan: str = ""
    buckets: tuple[Bucket, ...] = ()
    since: float = 0
    """When another e-mail address took over. Earlier quota errors were not this person's."""
    sure_since: float = 0
    """The buckets are known to be no older than this. Whoever has just asked Google gives `at`."""

    @property
    def quota_at(self) -> float:
        return self.at if self.buckets else 0


def readings_dir() -> Path:
    return private_dir(_FOLDER)


def reading_path(account: str) -> Path:
    return data_dir() / _FOLDER / f"{account}.json"


def log_paths(account: str) -> tuple[Path, Path]:
    """The older and the newer log of readings, which `reading_log` reads."""
    folder = private_dir(_FOLDER, "log")
    return folder / f"{account}.old.jsonl", folder / f"{account}.jsonl"


def load_reading(account: str) -> Reading:
    """An empty reading if there is none; the next one replaces a damaged file."""
    return records.load(reading_path(account), Reading) or Reading()


def record_reading(account: str, new: Reading) -> Reading:
    """Store what `new` adds, and give the reading that now stands."""
    old = load_reading(account)
    merged = _merge(old, new)
    if replace(merged, at=old.at) != old or abs(merged.at - old.at) >= _REFRESH_SECONDS:
        records.save(reading_path(account), merged)
    if merged.since != old.since:
        _forget_log(account)
    if merged.buckets and (merged.since != old.since or _levels(merged) != _levels(old)):
        _log(account, merged)
    return merged


def _levels(reading: Reading) -> list[tuple[str, float | None, bool]]:
    """Without the reset times, which slide with the clock while a window is unused."""
    return [(bucket.id, bucket.remaining, bucket.disabled) for bucket in reading.buckets]


def _log(account: str, reading: Reading) -> None:
    older, newer = log_paths(account)
    with open_private(newer, "ab") as file:
        # The line break comes first, so that a line cut short by a crash spoils no other.
        file.write(b"\n" + msgspec.json.encode({"at": reading.at, "buckets": reading.buckets}))
        full = file.tell() > LOG_BYTES
    if full:
        newer.replace(older)


def _forget_log(account: str) -> None:
    for path in log_paths(account):
        path.unlink(missing_ok=True)


def _merge(old: Reading, new: Reading) -> Reading:
    if new.email and old.email and new.email != old.email:
        return replace(new, since=new.at)
    known = {bucket.id: bucket for bucket in old.buckets}
    doubtful = () if new.sure_since else new.buckets
    kept = {b.id: known[b.id] for b in doubtful if b.id in known and _lags(b, new.at, known[b.id], old.at)}
    # agy's first payloads have no quota, and one that only lags is no newer.
    news = new.buckets and not (kept and all(b.id in kept or b == known.get(b.id) for b in new.buckets))
    merged = replace(new, buckets=tuple(kept.get(b.id, b) for b in new.buckets)) if news else old
    # A status line can lag, and goes on repeating old figures. The clock can be set back.
    changed = old.buckets and _levels(merged) != _levels(old)
    sure_since = min(new.at, max(new.sure_since, old.sure_since, new.at - _LAG_SECONDS if changed else 0))
    return Reading(merged.at, new.email or old.email, new.plan or old.plan, merged.buckets, old.since, sure_since)


def _lags(new: Bucket, now: float, old: Bucket, old_at: float) -> bool:
    """A second agy that has not refreshed yet sends a window that is over, or more quota in the same window."""
    if not (new.resets_at and old.resets_at):
        return False
    rose = new.resets_at == old.resets_at and (new.remaining or 0) > (old.remaining or 0) and old.remaining is not None
    return new.resets_at <= now < old.resets_at or (rose and 0 <= now - old_at < _LAG_SECONDS)


def forget_reading(account: str) -> None:
    reading_path(account).unlink(missing_ok=True)
    _forget_log(account)
