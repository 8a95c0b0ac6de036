"""A program that speaks as `agy` does, on Google's engine with a scripted model. See docs/stand-in.md."""

import shlex
import sys
from pathlib import Path

from agytui.demo.standin.control import Bucket, Control, Line, configure, read_control
from agytui.demo.standin.signin import sign_in

__all__ = ["Bucket", "Control", "Line", "configure", "install", "read_control", "sign_in"]


def install(folder: Path) -> Path:
    """Write an executable `agy` into `folder`, and give its path."""
    folder.mkdir(parents=True, exist_ok=True)
    launcher = folder / "agy"
    # -P keeps the workspace, which is the working folder, off the import path.
    launcher.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -P -m {__name__} "$@"\n', encoding="utf-8")
    launcher.chmod(0o755)
    return launcher
