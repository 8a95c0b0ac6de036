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
    def __init__(self, folder, seed, histories=None):
        self.folder = folder
        self._histories = histories or folder
        self.seed = seed
        run("uv", "venv", "--python", sys.executable, folder / "venv")
        self.python = folder / "venv" / "bin" / "python"
        self.agytui = self.python.with_name("agytui")
        run("uv", "pip", "install", "--python", self.python, "--compile-bytecode", "--reinstall", PROJECT)
        for name in [name for name in os.environ if name.startswith(("XDG_", "AGYTUI_", "TEXTUAL", "NO_COLOR"))]:
            del os.environ[name]

    def env(self, home):
        """Never the person's own files, keyring or agy."""
        return os.environ | {
            "HOME": str(home),
            "AGYTUI_DATA_DIR": str(home / "data"),
            "AGYTUI_AGY": str(home / "bin" / "agy"),
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }

    def generated(self, scale):
        """The folder of a generated history. Its files are shared by hard links, so nothing may write to them."""
        folder = self._histories / f"scale-{scale}-seed-{self.seed}"
        if not (folder / "expected.json").exists():
            shutil.rmtree(folder, ignore_errors=True)
            script = SHARED / "tools" / "make_history.py"
            run(sys.executable, script, folder, "--scale", str(scale), "--seed", str(self.seed))
        return folder

    def home(self, scale=0, *, indexed=False, name="home"):
        """A new home folder with a history of this scale. It replaces the last one of its name."""
        home = self.folder / name
        shutil.rmtree(home, ignore_errors=True)
        (home / "data").mkdir(parents=True)
        (home / "data" / "welcomed").touch()
        if scale:
            shutil.copytree(self.generated(scale), home / ".gemini" / "antigravity-cli", copy_function=os.link)
        else:
            (home / ".gemini" / "antigravity-cli" / "conversations").mkdir(parents=True)
        if indexed:
            run(self.agytui, "report", "--json", env=self.env(home))
        return home

    @cached_property
    def history(self):
        """A home folder with a scale-1 history."""
        return self.home(1, indexed=True, name="history")

    @cached_property
    def ccusage(self):
        machine = {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
        name = run("npm", "pack", CCUSAGE.format(sys.platform, machine), cwd=self.folder, text=True).split()[-1]
        program = self.folder / "ccusage"
        with tarfile.open(self.folder / name) as archive:
            program.write_bytes(archive.extractfile("package/bin/ccusage").read())
        program.chmod(0o755)
        return program
