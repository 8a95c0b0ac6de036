"""The newest quota reading of each account, in a small file that the status line can write without the ledger."""

from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from agytui.agy.quota import Bucket
from agytui.formats import MINUTE
from agytui.paths import private_dir, replace_file

_REFRESH_SECONDS = 10
_LAG_SECONDS = 10 * MINUTE


class Reading(Struct, frozen=True):
    at: float = 0
    """When the buckets were reported."""
    email: str = ""
    plan: str = ""
    buckets: tuple[Bucket, ...] = ()


def readings_dir() -> Path:
    return private_dir("readings")


def load_reading(account: str) -> Reading:
    """An empty reading if there is none; the next one replaces a damaged file."""
    try:
        return msgspec.json.decode((readings_dir() / f"{account}.json").read_bytes(), type=Reading)
    except (OSError, ValueError):
        return Reading()


def record_reading(account: str, new: Reading) -> Reading:
    """Store what `new` adds, and give the reading that now stands."""
    old = load_reading(account)
    merged = _merge(old, new)
    if replace(merged, at=old.at) != old or abs(merged.at - old.at) >= _REFRESH_SECONDS:
        replace_file(readings_dir() / f"{account}.json", msgspec.json.encode(merged))
    return merged


def _merge(old: Reading, new: Reading) -> Reading:
    if new.email and old.email and new.email != old.email:
        return new
    # agy's first payloads have no quota.
    kept = old if not new.buckets or _lags(old, new) else new
    return replace(kept, email=new.email or old.email, plan=new.plan or old.plan)


def _lags(old: Reading, new: Reading) -> bool:
    """Quota only falls within a window. More of it soon after comes from a second agy that has not refreshed yet."""
    known = {(bucket.id, bucket.resets_at): bucket.remaining for bucket in old.buckets}
    changes = [
        bucket.remaining - before
        for bucket in new.buckets
        if bucket.resets_at
        and bucket.remaining is not None
        and (before := known.get((bucket.id, bucket.resets_at))) is not None
    ]
    return 0 <= new.at - old.at < _LAG_SECONDS and any(change > 0 for change in changes) and min(changes) >= 0
