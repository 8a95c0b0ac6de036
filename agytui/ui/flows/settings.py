"""Changes settings. Each is saved to config.toml at once, and the file's comments stay."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from msgspec.structs import replace
from rich.text import Text

from agytui.config import values
from agytui.config.editing import as_toml, save_setting
from agytui.config.loading import current_config, load
from agytui.config.schema import Config
from agytui.config.settings import Setting, find_setting
from agytui.errors import Problem
from agytui.ui.dialogs import Dismissed, Picker, Question
from agytui.ui.flows.desk import Desk
from agytui.ui.key_names import key_name, keys_of
from agytui.ui.keymap import checked, remappable, shown_keys
from agytui.ui.settings_list import SettingsList


async def browse(desk: Desk) -> None:
    appearance, name = desk.appearance, ""
    while True:
        loaded = load()
        config = replace(loaded.config, display=appearance.display)  # as the theme and privacy keys left it
        screen = SettingsList(loaded._replace(config=config), name)
        answer, name = await desk.ask(screen), screen.row
        setting = find_setting(name)
        try:
            if loaded.sources.get(name, "file") != "file":
                raise Problem(f"{setting.variable} sets this. Unset it and start agytui again.")
            with suppress(Dismissed):
                if answer == "d":
                    save_setting(setting, setting.shown(Config()))
                else:
                    await _change(desk, setting, setting.value(config))
                if setting.path[0] == "display":
                    appearance.configure(current_config().display)
                    appearance.choose(replace(appearance.display, **{setting.path[1]: setting.value(current_config())}))
        except Problem as problem:
            desk.tell(str(problem), "warn")


async def _change(desk: Desk, setting: Setting, value: Any) -> None:
    options = values.choices(setting.kind)
    if setting.name == "keys":
        await _remap(desk, setting)
    elif len(options) == 2:
        save_setting(setting, options[value == options[0]])
    elif options:
        rows = [(str(option), Text(str(option))) for option in options]
        save_setting(setting, await desk.ask(Picker(setting.name, rows, str(value), [Text(setting.description)])))
    elif items := values.item_choices(setting.kind):
        await _tick(desk, setting, items, set(value))
    else:
        written = setting.written(value)
        await _ask_until_good(
            desk,
            setting.name,
            f"{setting.description}.\nIt is {values.expected(setting.kind)}.",
            written if isinstance(written, str) else as_toml(written),
            lambda typed: save_setting(setting, typed if values.is_text(setting.kind) else typed.strip().strip('"')),
            secret=setting.secret,
        )


async def _ask_until_good(
    desk: Desk, title: str, question: str, typed: str, save: Callable[[str], None], *, secret: bool = False
) -> None:
    mistake = ""
    while True:
        typed = await desk.ask(Question(title, f"{question}{mistake}", typed, secret=secret))
        try:
            return save(typed)
        except Problem as problem:
            mistake = f"\n\n✗ {problem}"


async def _tick(desk: Desk, setting: Setting, items: tuple[str, ...], ticked: set[str]) -> None:
    item = ""
    while True:
        rows = [(item, Text(f"{'✓' if item in ticked else ' '} {item}")) for item in items]
        item = await desk.ask(Picker(setting.name, rows, item, [Text(setting.description)]))
        ticked ^= {item}
        save_setting(setting, [item for item in items if item in ticked])


async def _remap(desk: Desk, setting: Setting) -> None:
    def save(typed: str) -> None:
        table = {name: keys for name, keys in current_config().keys.items() if not values.match(name, [action])}
        table |= {action: typed.strip()} if typed.strip() else {}
        keymap, mistakes = checked(table)
        if mistakes:
            raise Problem(mistakes[0])
        save_setting(setting, table)
        desk.remap(keymap)

    action = ""
    while True:
        keymap = desk.scene.keys.chosen
        rows = [(name, Text(f"{shown_keys(it, keymap):<12} {it.description}")) for name, it in remappable().items()]
        action = await desk.ask(Picker("Keys", rows, action))
        binding = remappable()[action]
        now = ", ".join(key if key == "comma" else key_name(key) for key in keys_of(binding, keymap))
        with suppress(Dismissed):
            question = "Its keys, such as Q or ctrl+k, with commas between. Leave it empty for the default."
            await _ask_until_good(desk, binding.description, question, now, save)
