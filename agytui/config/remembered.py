"""What the theme and privacy keys chose. It is kept in the data folder, so that a key press never edits the file."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from agytui import records
from agytui.config.loading import Loaded
from agytui.config.schema import Display
from agytui.paths import data_dir

_FILE = "display.json"


class _Choice(Struct):
    chosen: Display
    configured: Display
    """What the configuration said at the time."""


def follow(chosen: Display, before: Display, after: Display) -> Display:
    """A choice stands until its setting is changed."""
    old = msgspec.structs.asdict(before)
    changed = {name: value for name, value in msgspec.structs.asdict(after).items() if value != old[name]}
    return msgspec.structs.replace(chosen, **changed)


def recall_display(loaded: Loaded) -> Display:
    """A variable wins over an earlier choice."""
    configured = loaded.config.display
    if not (choice := records.load(data_dir() / _FILE, _Choice)):
        return configured
    forced = (name for name in Display.__struct_fields__ if loaded.sources.get(f"display.{name}", "file") != "file")
    chosen = follow(choice.chosen, choice.configured, configured)
    return msgspec.structs.replace(chosen, **{name: getattr(configured, name) for name in forced})


def remember_display(chosen: Display, configured: Display) -> None:
    with suppress(OSError):  # the dashboard already names a data folder that cannot be written
        records.save(data_dir() / _FILE, _Choice(chosen, configured))
