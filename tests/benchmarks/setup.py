"""The installed product, a generated history and the peer, each made when first needed."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
import time
from functools import cached_property

from tests.rig.shared import PROJECT, SHARED

CCUSAGE = "@ccusage/ccusage-{}-{}@20.0.24"


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, **options).stdout


def timed(*command, **options):
    started = time.perf_counter()
    output = run(*command, **options)
    return time.perf_counter() - started, output


class Bench:
    def __init__(self, folder, seed):
        self.folder = folder
        self.seed = seed
        run("uv", "venv", "--python", sys.executable, folder / "venv")
        self.python = folder / "venv" / "bin" / "python"
        self.agytui = self.python.with_name("agytui")
        run("uv", "pip", "install", "--python", self.python, "--compile-bytecode", "--reinstall", PROJECT)

    def env(self, home):
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "AGYTUI_"))}
        return {**kept, "HOME": str(home), "AGYTUI_DATA_DIR": str(home / "data")}

    @cached_property
    def history(self):
        """A home folder with a scale-1 history."""
        home = self.folder / "history"
        script = SHARED / "tools" / "make_history.py"
        run(sys.executable, script, home / ".gemini" / "antigravity-cli", "--seed", str(self.seed))
        return home

    def forget_history(self):
        shutil.rmtree(self.history / "data", ignore_errors=True)

    @cached_property
    def ccusage(self):
        machine = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
        name = run("npm", "pack", CCUSAGE.format(sys.platform, machine), cwd=self.folder, text=True).split()[-1]
        program = self.folder / "ccusage"
        with tarfile.open(self.folder / name) as archive:
            program.write_bytes(archive.extractfile("package/bin/ccusage").read())
        program.chmod(0o755)
        return program
