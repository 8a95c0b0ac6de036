"""The settings screen: every setting of the schema, with the help for the one under the cursor."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import OptionList, Static

from agytui import formats
from agytui.config.editing import as_toml
from agytui.config.loading import Loaded
from agytui.config.schema import Config
from agytui.config.settings import Setting, all_settings, find_setting
from agytui.paths import config_path
from agytui.text import clean, one_line
from agytui.ui.dialogs import Choice, Picker


class SettingsList(Picker):
    """Its result is the name of a setting, or `d`."""

    def __init__(self, loaded: Loaded, current: str) -> None:
        settings = all_settings().values()
        width = max(len(setting.name) for setting in settings)
        super().__init__(
            f"Settings · {formats.short_path(config_path())}",
            [(setting.name, _row(setting, loaded, width)) for setting in settings],
            current,
            [Text(mistake, "bad") for mistake in loaded.mistakes[:1]],
            [Choice("d", "default")],
        )

    def controls(self) -> ComposeResult:
        yield from super().controls()
        yield Static(classes="about")

    def hints(self) -> Sequence[tuple[str, str]]:
        return ("enter", "change"), ("d", "default"), ("esc", "close")

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        setting = find_setting(self._rows[event.option_index][0])
        about = Text.assemble(f"{setting.description}.\n", (f"Default {_value(setting, Config())}", "muted"))
        self.query_one(".about", Static).update(self.content(about))


def _value(setting: Setting, config: Config) -> str:
    value = setting.shown(config)
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = ", ".join(value)
    return one_line(clean(value if isinstance(value, str) else as_toml(value))) if value not in ("", {}) else "none"


def _row(setting: Setting, loaded: Loaded, width: int) -> Text:
    table, dot, key = setting.name.rpartition(".")
    source = loaded.sources.get(setting.name, "file")
    changed = setting.value(loaded.config) != setting.value(Config())
    return Text.assemble(
        # Not with a dot between them, which the privacy mask would take for a file's name.
        f"{table.replace('.', ' ')}{' ' * len(dot)}{key}".ljust(width + 2),
        ("● " if changed else "  "),
        (_value(setting, loaded.config), "bold" if changed else ""),
        "" if source == "file" else f"  from {source}",
    )
