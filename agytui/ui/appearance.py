"""The theme and the privacy mask that are in force."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from textual.app import App
from textual.filter import LineFilter, Monochrome, NoColor

from agytui.config.loading import load
from agytui.config.remembered import follow, recall_display, remember_display
from agytui.config.schema import Display
from agytui.ui.pane import Drawn
from agytui.ui.privacy import Privacy, names_in
from agytui.ui.scene import Scene
from agytui.ui.theme import text_styles, theme_for
from agytui.ui.turn.pane import TurnPane

_NO_COLOUR = NoColor()


class Appearance:
    def __init__(self, app: App[Any], scene: Scene) -> None:
        loaded = load()
        self.display = recall_display(loaded)
        self.workspaces = frozenset({str(Path.home())})
        """Whose names are private."""
        self._app = app
        self._scene = scene
        self._configured = loaded.config.display
        self._wear()

    def toggle(self, name: str) -> None:
        other = {"dark": "light", "light": "dark", True: False, False: True}[getattr(self.display, name)]
        self.choose(replace(self.display, **{name: other}))

    def configure(self, configured: Display) -> None:
        before, self._configured = self._configured, configured
        if configured != before:
            self.choose(follow(self.display, before, configured))

    def choose(self, display: Display) -> None:
        self.display = display
        remember_display(display, self._configured)
        self._app.console.pop_theme()
        self._wear()
        self.repaint()

    def repaint(self) -> None:
        for screen in self._app.screen_stack:
            for pane in screen.walk_children():
                if isinstance(pane, TurnPane):
                    pane.sheet.restyle(self._app.current_theme.dark)
                if isinstance(pane, Drawn):
                    pane.redraw()
            screen.refresh()

    def _wear(self) -> None:
        theme = theme_for(self.display, no_colour=self._app.no_color)
        self._app.register_theme(theme)
        self._app.console.push_theme(text_styles(theme))
        self._app.theme = theme.name
        self._app.set_class(self.display.private, "-private", update=False)

    def filters(self, usual: Sequence[LineFilter]) -> Sequence[LineFilter]:
        """Textual answers NO_COLOR with greys, which are still colours."""
        filters = [_NO_COLOUR if isinstance(it, Monochrome) else it for it in usual]
        if self.display.private:
            scene = self._scene
            emails = frozenset(facts.reading.email for facts in scene.survey.accounts)
            here = {scene.driving.workspace, scene.viewed.conversation.workspace if scene.viewed else ""}
            filters.append(Privacy(names_in(emails, self.workspaces | here)))
        return filters
