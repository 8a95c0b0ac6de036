"""agy's command line, which is Go's: one dash or two, and a value after `=` or as the next word."""

from collections.abc import Sequence
from dataclasses import dataclass, field

# A trailing `=` marks a flag that takes a value.
_TOP = """gemini_dir= log-file= settings= model= effort= mode= conversation= add-dir= p= input-format= output-format=
    print-timeout= version sandbox dangerously-skip-permissions disable-slash-commands"""
_ACP = """gemini_dir= gemini-dir= log-file= add-dir= login stdio sandbox dangerously-skip-permissions
    process-per-session disable-telemetry"""
_SUBCOMMANDS = {"models": ((0,), ""), "acp": ((1, 5, 0), _ACP), "usage": ((1, 5, 22), "json output-format=")}
_SAME_AS = {"print": "p", "prompt": "p"}
_CHOICES = {
    "input-format": ("text", "stream-json"),
    "output-format": ("text", "json", "stream-json"),
    "mode": ("default", "accept-edits", "auto", "plan"),
}


class Exit(Exception):
    """Ends the program, with a text for stderr."""

    def __init__(self, code: int, text: str) -> None:
        super().__init__(text)
        self.code = code


@dataclass
class Flags:
    subcommand: str = ""
    given: dict[str, list[str]] = field(default_factory=dict)

    def __contains__(self, name: str) -> bool:
        return name in self.given

    def __getitem__(self, name: str) -> str:
        """The last value, or nothing."""
        return self.given.get(name, [""])[-1]


def parse(argv: Sequence[str], release: tuple[int, ...]) -> Flags:
    flags, known, words = Flags(), _TOP.split(), iter(argv)
    for word in words:
        if not word.startswith("-"):
            if flags.subcommand or word not in _SUBCOMMANDS or release < _SUBCOMMANDS[word][0]:
                raise Exit(2, f'Error: unexpected argument "{word}".')
            flags.subcommand, known = word, _SUBCOMMANDS[word][1].split()
            continue
        spelled, equals, value = word.lstrip("-").partition("=")
        name = _SAME_AS.get(spelled, spelled)
        if f"{name}=" not in known and name not in known:
            raise Exit(2, f"flags provided but not defined: -{spelled}")
        if name not in known and not equals:
            if (following := next(words, None)) is None:
                raise Exit(2, f"flag needs an argument: -{spelled}")
            value = following
        if value not in _CHOICES.get(name, (value,)):
            raise Exit(2, f'invalid value "{value}" for flag -{spelled}')
        flags.given.setdefault(name, []).append(value)
    return flags
