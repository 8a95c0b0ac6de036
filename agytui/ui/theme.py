"""The themes, and the named styles that the panes' text uses."""

from dataclasses import replace

import rich.theme
from textual.color import Color
from textual.theme import Theme

from agytui.config.schema import Display

DARK = Theme(
    "agytui-dark",
    primary="#7aa2f7",
    secondary="#bb9af7",
    accent="#7dcfff",
    success="#9ece6a",
    warning="#e0af68",
    error="#f7768e",
    foreground="#d0d6f0",
    background="#16161e",
    surface="#1f2030",
    panel="#292e42",
    variables={"muted": "#8b93b8", "rule": "#444b6a", "cursor-row": "#343c5c"},
)
LIGHT = Theme(
    "agytui-light",
    primary="#1f55b8",
    secondary="#7038b8",
    accent="#00688c",
    success="#2b6e1e",
    warning="#8a5400",
    error="#bb1f3f",
    foreground="#22263a",
    background="#fafafc",
    surface="#eceef5",
    panel="#dde1ee",
    dark=False,
    variables={"muted": "#5c6380", "rule": "#b0b6cc", "cursor-row": "#ccd6f0"},
)
# Good, warning and bad lie along the blue-yellow axis and differ in lightness, so red and green need not be told apart.
DARK_SAFE = replace(DARK, name="agytui-dark-safe", success="#56b4e9", warning="#f0e442", error="#e8703a")
LIGHT_SAFE = replace(LIGHT, name="agytui-light-safe", success="#0068b0", warning="#886a00", error="#7d1128")
_SCROLL_TRACK = {f"scrollbar-background{state}": "transparent" for state in ("", "-hover", "-active")}
_CURSORS = dict.fromkeys(
    ("block-cursor-text-style", "block-cursor-blurred-text-style", "input-cursor-text-style"), "reverse"
)


def theme_for(display: Display, *, no_colour: bool = False) -> Theme:
    usual, safe = (DARK, DARK_SAFE) if display.theme == "dark" else (LIGHT, LIGHT_SAFE)
    theme = safe if display.colour_blind else usual
    variables = theme.variables | _SCROLL_TRACK | {"scrollbar": theme.variables["rule"]}
    return replace(theme, variables=variables | _CURSORS if no_colour else variables)


def text_styles(theme: Theme) -> rich.theme.Theme:
    muted, rule = theme.variables["muted"], theme.variables["rule"]

    def tint(colour: str | None) -> str:
        return Color.parse(theme.background or "").blend(Color.parse(colour or ""), 0.12).hex6

    styles = {
        "muted": muted,
        "rule": rule,
        "accent": theme.primary,
        "second": theme.secondary,
        "third": theme.accent,
        "good": theme.success,
        "info": theme.secondary,
        "warn": theme.warning,
        "bad": theme.error,
        "key": f"bold {theme.primary}",
        "brand": f"bold {theme.background} on {theme.primary}",
        "badge": f"bold {theme.background} on {theme.warning}",
        "thought": f"italic {muted}",
        "added": f"{theme.success} on {tint(theme.success)}",
        "removed": f"{theme.error} on {tint(theme.error)}",
        "shaded": f"on {theme.surface}",
        "markdown.code": theme.accent,
        "markdown.code_block": "none",
        "markdown.block_quote": muted,
        "markdown.hr": rule,
        "markdown.item.bullet": theme.primary,
        "markdown.item.number": theme.primary,
        "markdown.link": f"underline {theme.primary}",
        "markdown.link_url": muted,
        "markdown.table.border": rule,
        "markdown.table.header": "bold",
        **{f"markdown.h{level}": f"bold {theme.primary}" for level in range(1, 7)},
    }
    return rich.theme.Theme({name: style or "none" for name, style in styles.items()})
