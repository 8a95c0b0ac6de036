"""The command lines by which agy calls us. None of them fails or complains, even when agytui has been uninstalled."""

import re
import shlex
import sys
import sysconfig

from agytui.errors import Problem
from agytui.system import processes

HAS_SH = sys.platform != "win32"
# agy may give a hook's command to a shell or only split it into words, so it brings its own shell.
_SH_HOOK = "/bin/sh -c '\"$0\" hook 2>/dev/null; exit 0' "
_CMD_HOOK = "cmd /d /c {} hook 2>nul & exit 0"

if sys.platform == "win32":
    ANYWAY = "& exit 0"

    def quiet_call(*arguments: str) -> str:
        return " ".join((_unquoted(own_program()), *arguments, "2>nul"))

    def hook_call() -> str:
        return _CMD_HOOK.format(_unquoted(own_program()))

    def _unquoted(program: str) -> str:
        """agy escapes each quotation mark in a way that cmd cannot read, so a path must do without."""
        import ctypes

        folder, _, name = program.rpartition("\\")
        short = ctypes.create_unicode_buffer(2**15)
        ctypes.windll.kernel32.GetShortPathNameW(folder, short, len(short))
        for spelling in (folder, short.value):
            if re.fullmatch(r"[\w:\\.~+@#$-]+", spelling):
                return f"{spelling}\\{name}"
        raise Problem(f"agy cannot call {program}. Install agytui in a folder with no spaces or signs in its path.")

else:
    ANYWAY = "|| true"
    """Ends a command, so that it succeeds."""

    def quiet_call(*arguments: str) -> str:
        return f"{shlex.join((own_program(), *arguments))} 2>/dev/null"

    def hook_call() -> str:
        return _SH_HOOK + shlex.quote(own_program())


def is_hook_call(command: str) -> bool:
    """Whichever copy of agytui it names, on whichever system."""
    return command.startswith(_SH_HOOK) or bool(re.fullmatch(_CMD_HOOK.format(r"\S+agytui\.exe"), command))


def own_program() -> str:
    schemes = sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user")
    folders = [sysconfig.get_path("scripts", scheme) for scheme in schemes]
    if not (program := processes.find("agytui", *folders)):
        raise Problem(f"There is no agytui program in {folders[0]} for agy to call. Install it with `uv tool install`.")
    return program
