"""The models and modes on offer."""

from typing import NamedTuple

from agytui.demo.standin.control import Control

WINDOW = 1_048_576
"""The nominal context window, which is all that agy reports."""
MODES = {
    "default": ("Default", "Ask before commands."),
    "accept-edits": ("Accept edits", "Edit files without asking."),
    "auto": ("Auto", "Edit files and run commands without asking."),
    "plan": ("Plan", "Plan before working."),
}
EFFORTS = {"high": "High", "xhigh": "XHigh", "medium": "Medium", "low": "Low"}

_USUAL = ("high", "medium", "low")
_FAMILIES = {
    "gemini-4-hydrogen": ("Gemini 4 Hydrogen", tuple(EFFORTS)),
    "gemini-4-argon": ("Gemini 4 Argon", _USUAL),
    "gemini-4-neon": ("Gemini 4 Neon", tuple(EFFORTS)),
    "gemini-3.8-flash": ("Gemini 3.8 Flash", _USUAL),
    "claude-opus-5-5": ("Claude Opus 5.5", _USUAL),
    "claude-sonnet-5-5": ("Claude Sonnet 5.5", _USUAL),
    "gpt-oss-120b-medium": ("GPT-OSS 120B (Medium)", ("",)),
}


class Model(NamedTuple):
    base: str
    family: str
    effort: str

    @property
    def slug(self) -> str:
        return f"{self.base}-{self.effort}" if self.effort else self.base

    @property
    def label(self) -> str:
        return f"{self.family} ({EFFORTS[self.effort]})" if self.effort else self.family


def models(control: Control) -> list[Model]:
    """The default comes first. A base id that is not known here is offered under its own name."""
    families = {base: _FAMILIES.get(base, (base, ("",))) for base in control.models or _FAMILIES}
    return [Model(base, family, effort) for base, (family, efforts) in families.items() for effort in efforts]


def find_model(control: Control, name: str, effort: str = "") -> Model | None:
    """By slug, base id or display name."""
    named = (model for model in models(control) if name in (model.slug, model.base, model.label))
    return next((model for model in named if effort in ("", model.effort)), None)
