"""`agytui config`"""

import os

import click
import msgspec

from agytui.cli.output import json_option, print_json, print_table, warn
from agytui.config.editing import as_toml, reference, save_setting
from agytui.config.loading import load, load_config
from agytui.config.schema import Config
from agytui.config.settings import all_settings, find_setting
from agytui.errors import Problem
from agytui.paths import config_path, replace_file
from agytui.text import clean


def key_mistakes(config: Config) -> list[str]:
    if not config.keys:
        return []
    from agytui.ui.keymap import checked

    return checked(config.keys).mistakes


def _checked_config() -> Config:
    config = load_config()
    if mistakes := key_mistakes(config):
        raise Problem("\n".join(mistakes))
    return config


def _complete_name(ctx: click.Context, parameter: click.Parameter, incomplete: str) -> list[str]:
    return [setting.name for setting in all_settings().values() if setting.name.startswith(incomplete)]


@click.group("config", invoke_without_command=True)
@json_option
@click.pass_context
def command(ctx: click.Context, as_json: bool) -> None:
    """Check config.toml, and show each setting with its value and where that comes from."""
    if ctx.invoked_subcommand:
        return
    config, sources, settings = _checked_config(), load().sources, all_settings().values()
    if as_json:
        plain = {it.name: it.shown(config) if it.secret else msgspec.to_builtins(it.value(config)) for it in settings}
        print_json({"path": str(config_path()), "settings": plain, "sources": sources})
    else:
        rows = ((it.name, sources.get(it.name, "default"), clean(as_toml(it.shown(config)))) for it in settings)
        print_table(("Setting", "From", "Value"), rows, text_columns=3)


@command.command("path")
def path() -> None:
    """Print where the file is."""
    click.echo(config_path())


@command.command("reference")
def print_reference() -> None:
    """Print every setting with its help and default, as TOML."""
    click.echo(reference())


@command.command("keys")
def keys() -> None:
    """List the actions that [keys] can give other keys."""
    from agytui.ui.keymap import checked, remappable, shown_keys

    keymap = checked(_checked_config().keys).keymap
    rows = ((name, shown_keys(binding, keymap), binding.description) for name, binding in remappable().items())
    print_table(("Id", "Keys", "Action"), rows, text_columns=3)


@command.command("set")
@click.argument("name", shell_complete=_complete_name)
@click.argument("value")
def set_value(name: str, value: str) -> None:
    """Change one setting in the file. Its comments stay."""
    table, _, action = name.partition(".")
    if table.lower() == "keys" and action:
        name, value = table, as_toml({**load_config().keys, action: value})
    setting = find_setting(name)
    if setting.name == "keys" and (mistakes := key_mistakes(Config(keys=setting.read(value)))):
        raise Problem("\n".join(mistakes))
    save_setting(setting, value)
    if os.environ.get(setting.variable):
        warn(f"Saved, but {setting.variable} overrides it.")


@command.command("edit")
def edit() -> None:
    """Open the file in your editor, then check it."""
    file = config_path()
    try:
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            replace_file(file, f"{reference()}\n".encode())
    except OSError as error:
        raise Problem(f"Cannot create {file}: {error.strerror}.") from error
    click.edit(filename=str(file))
    _checked_config()
