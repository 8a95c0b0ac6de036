"""A person's home folder, and agytui's commands run in it."""

import json
import os
import shutil
import subprocess
import sysconfig
import time
from pathlib import Path

from click.testing import CliRunner

from agytui.cli.group import agytui

PROGRAM = str(Path(sysconfig.get_path("scripts")) / "agytui")


class Home:
    def __init__(self, path):
        self.path = path
        self.gemini = path / ".gemini"
        self.root = self.gemini / "antigravity-cli" / "conversations"
        self.settings = self.root.parent / "settings.json"

    def add(self, source, name=None, root=None):
        """Copy a database in, as if written a minute ago."""
        root = root or self.root
        root.mkdir(parents=True, exist_ok=True)
        target = root / (f"{name}.db" if name else source.name)
        for suffix in ("-wal", ""):
            if os.path.exists(f"{source}{suffix}"):
                shutil.copyfile(f"{source}{suffix}", f"{target}{suffix}")
                os.utime(f"{target}{suffix}", (time.time() - 60,) * 2)
        return target

    def run(self, *arguments, input=None):
        return CliRunner().invoke(agytui, arguments, input=input, catch_exceptions=False)

    def run_apart(self, *arguments, input=""):
        """The installed program, in a process of its own."""
        return subprocess.run([PROGRAM, *arguments], input=input, capture_output=True, text=True, cwd=self.path)

    def json(self, *arguments):
        result = self.run(*arguments, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    def statusline(self, payload, *arguments):
        raw = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        return subprocess.run(
            [PROGRAM, "statusline", *arguments], input=raw, capture_output=True, check=True
        ).stdout.decode()

    def write_settings(self, settings):
        self.settings.parent.mkdir(parents=True, exist_ok=True)
        self.settings.write_bytes(settings if isinstance(settings, bytes) else json.dumps(settings).encode())


def snapshot(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}
