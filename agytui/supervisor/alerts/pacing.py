"""Once each and never a storm, however many dashboards are open."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

import msgspec
from msgspec import Struct

from agytui import formats, records
from agytui.paths import private_dir, replace_file
from agytui.supervisor.alerts.occasions import Alert
from agytui.system import locks

BURST, WINDOW_SECONDS = 5, 60
_ECHO_SECONDS = 5
_MEMORY_SECONDS = 8 * formats.DAY
_MEMORY = 2000


class Told(Struct):
    """What has been said. It holds ids and times only."""

    keys: dict[str, float] = {}
    questions: dict[str, float] = {}
    """When each conversation last asked something."""
    sent: list[float] = []

    def claim(self, alert: Alert, now: float) -> bool:
        """Whether it is new. From now on it is not."""
        if alert.key in self.keys:
            return False
        recent = [(key, at) for key, at in self.keys.items() if now - at < _MEMORY_SECONDS][-_MEMORY:]
        self.keys = dict(recent) | {alert.key: now}
        if alert.occasion != "permission_needed":
            return True
        # A question in a driven turn is also in the file, where another dashboard finds it under another key.
        self.questions = {name: at for name, at in self.questions.items() if 0 <= now - at < _ECHO_SECONDS}
        is_new = alert.conversation not in self.questions
        self.questions.setdefault(alert.conversation, now)
        return is_new

    def release(self, waiting: Sequence[Alert], now: float) -> list[Alert]:
        """Nothing while the limit is reached; else all that wait, with those past the limit in one digest."""
        self.sent = [at for at in self.sent if 0 <= now - at < WINDOW_SECONDS]
        room = BURST - len(self.sent)
        if room <= 0:
            return []
        going = list(waiting) if len(waiting) <= room else [*waiting[: room - 1], _digest(waiting[room - 1 :], now)]
        self.sent += [now] * len(going)
        return going


def _digest(alerts: Sequence[Alert], now: float) -> Alert:
    counts = Counter(alert.occasion.replace("_", " ") for alert in alerts)
    return Alert("digest", "", now, ", ".join(f"{count} × {occasion}" for occasion, count in counts.items()))


@contextmanager
def shared_record(own: Told) -> Iterator[Told]:
    """The record that all dashboards share, one at a time. `own` stands in for it if the disk fails."""
    with ExitStack() as stack:
        path = None
        with suppress(OSError):
            folder = private_dir("alerts")
            stack.enter_context(locks.exclusive(folder / ".lock"))
            path = folder / "told.json"
            stored = records.load(path, Told) or Told()
            own.keys, own.questions = own.keys | stored.keys, own.questions | stored.questions
            own.sent = max(own.sent, stored.sent, key=lambda times: (times[-1:], len(times)))
        before = msgspec.json.encode(own)
        yield own
        with suppress(OSError):
            if path and (after := msgspec.json.encode(own)) != before:
                replace_file(path, after)
