"""Reads the configuration."""

import msgspec

from agytui.config.schema import Config
from agytui.errors import Problem
from agytui.paths import config_path


def load_config() -> Config:
    """For commands: a mistake is a `Problem`."""
    path = config_path()
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Config)
    except (FileNotFoundError, NotADirectoryError):
        return Config()
    except (OSError, ValueError) as error:
        raise Problem(f"{path}: {error}") from error


_last_good = Config()


def current_config() -> Config:
    """For what runs on: the file as it now is, or while it has a mistake, the last good values."""
    global _last_good
    try:
        _last_good = load_config()
    except Problem:
        return _last_good
    return _last_good
