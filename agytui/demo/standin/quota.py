"""Quota buckets: how they drain, refill and are reported. A bucket's id tells its pool and its window."""

import time

from msgspec.structs import replace

from agytui.conversations.model import Usage
from agytui.demo.standin.catalog import models
from agytui.demo.standin.control import Bucket, Control
from agytui.demo.standin.launch import Json
from agytui.formats import DAY, HOUR, MINUTE, rfc3339, span

_GROUPS = {"gemini": "Gemini Models", "3p": "Claude and GPT models", "argon": "Gemini 4 Argon"}
_NAMES = {"weekly": "Weekly Limit Remaining", "5h": "Five Hour Limit Remaining"}
_SECONDS = {"weekly": 7 * DAY, "5h": 5 * HOUR}
_TOKENS = {"weekly": 7_000_000, "5h": 2_000_000}
_CACHE_PRICE = 0.1


def _window(bucket_id: str) -> str:
    return "5h" if bucket_id.endswith("5h") else "weekly"


def _pool(name: str) -> str:
    """Of a bucket or a model."""
    return "argon" if "argon" in name else "gemini" if name.startswith("gemini") else "3p"


def _pool_of_model(control: Control, slug: str) -> str:
    shared = _pool(slug) == "argon" and "argon" not in map(_pool, control.buckets)
    return "gemini" if shared else _pool(slug)


def _now(control: Control, pool: str) -> dict[str, Bucket]:
    """A pool's buckets, weekly first. One whose reset has passed is full, and an unused window ends a window away."""
    now, found = time.time(), {}
    for name in sorted(control.buckets, key=_window, reverse=True):
        if _pool(name) == pool:
            bucket = control.buckets[name]
            if bucket.reset is not None and bucket.reset <= now:
                bucket = Bucket(tokens=bucket.tokens)
            found[name] = replace(bucket, reset=bucket.reset or now + _SECONDS[_window(name)])
    return found


def drain(control: Control, slug: str, usage: Usage) -> None:
    cost = usage.input + usage.output + usage.cache_read * _CACHE_PRICE
    for name, bucket in _now(control, _pool_of_model(control, slug)).items():
        left = bucket.remaining - cost / (bucket.tokens or _TOKENS[_window(name)])
        control.buckets[name] = replace(bucket, remaining=max(0.0, left))


def exhaust(control: Control, slug: str) -> None:
    """Empty the shortest window of a model's pool."""
    for name, bucket in list(_now(control, _pool_of_model(control, slug)).items())[-1:]:
        control.buckets[name] = replace(bucket, remaining=0.0)


def blocked_for(control: Control, slug: str) -> float | None:
    """Seconds until the model has quota again; None if it has some."""
    buckets = _now(control, _pool_of_model(control, slug)).values()
    return max(
        (bucket.reset - time.time() for bucket in buckets if bucket.reset and not bucket.remaining), default=None
    )


def as_seen(control: Control) -> Control:
    """The `quota` failure empties every pool for as long as it is set, and leaves the saved figures alone."""
    seen = replace(control, buckets=dict(control.buckets))
    if control.failure == "quota":
        for model in models(control):
            exhaust(seen, model.slug)
    return seen


def go_duration(seconds: float) -> str:
    whole = max(0, int(seconds))
    return f"{whole // HOUR}h{whole % HOUR // MINUTE}m{whole % MINUTE}s".removeprefix("0h").removeprefix("0m")


def groups(control: Control) -> list[Json]:
    """As `/usage` lists them."""
    control, found = as_seen(control), []
    for pool, title in _GROUPS.items():
        if buckets := _now(control, pool):
            members = dict.fromkeys(m.family for m in models(control) if _pool_of_model(control, m.slug) == pool)
            week_spent = any(_window(name) == "weekly" and not bucket.remaining for name, bucket in buckets.items())
            rows = [_row(name, bucket, week_spent) for name, bucket in buckets.items()]
            description = f"Models within this group: {', '.join(members)}"
            found.append({"name": title, "description": description, "buckets": rows})
    return found


def _row(name: str, bucket: Bucket, week_spent: bool) -> Json:
    window, left = _window(name), bucket.remaining
    title = "Gemini 4 Argon Weekly Limit" if _pool(name) == "argon" else _NAMES[window]
    row: Json = {
        "id": name,
        "name": title,
        "window": window,
        "remaining_fraction": int(left) if left in (0, 1) else left,
    }
    if week_spent and window == "5h":
        return row | {"description": "The weekly limit is spent, so this one does not apply.", "disabled": True}
    if left < 1 and bucket.reset:
        row["description"] = f"It will fully refresh in {span(bucket.reset - time.time())}."
    return row | {"reset_time": rfc3339(bucket.reset)}
