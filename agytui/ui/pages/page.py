"""A screen that covers the dashboard, with a heading and a line of keys."""

import importlib.resources
from collections.abc import Awaitable, Callable, Iterable

from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult

from agytui.supervisor.history.archive import Archive
from agytui.ui.bursts import ClosesOnce
from agytui.ui.flows.desk import Desk
from agytui.ui.key_names import key_name
from agytui.ui.lines import hint, key_line, spread
from agytui.ui.pages import bindings
from agytui.ui.pane import Drawn, Pane
from agytui.ui.scene import Scene

_PULSE = 0.25


class Lines(Pane):
    """A pane that draws what it is given for its width and height."""

    def __init__(
        self,
        scene: Scene,
        draw: Callable[[int, int], list[Text]],
        title: Callable[[], str] = str,
        classes: str = "",
    ) -> None:
        super().__init__(scene)
        self.set_classes(classes)
        self._draw = draw
        self._title = title

    def titles(self, now: float) -> tuple[str, str]:
        return self._title(), ""

    def lines(self, width: int, now: float) -> list[Text]:
        height = self.size.height
        drawn = self._draw(width, height)[:height]
        return drawn + [Text()] * (height - len(drawn))  # another count would lay the screen out again


class Page(ClosesOnce[None]):
    CSS_PATH = str(importlib.resources.files("agytui_styles") / "pages.tcss")
    VERTICAL_BREAKPOINTS = [(0, "-lowest"), (9, "-low"), (18, "-medium"), (34, "-tall")]
    BINDINGS = [*bindings.PAGE]

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.scene = desk.scene
        self.archive: Archive | None = None
        self._heading = Lines(self.scene, self._draw_heading, classes="bar")
        self._keys = Lines(self.scene, self._draw_keys, classes="bar")
        self._problems = "", ""

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def heading(self) -> Text:
        raise NotImplementedError

    def hints(self) -> Iterable[tuple[str, str]]:
        """Ids of bindings, each with a word or two. Those that do nothing just now are left out."""
        raise NotImplementedError

    @property
    def account_names(self) -> dict[str, str]:
        return {account.id: account.name for account in self.scene.survey.pool.accounts}

    @property
    def problem(self) -> str:
        return self.archive.problem if self.archive else ""

    def keep_current(self, reload: Callable[[bool], Awaitable[None]], also: Callable[[], object]) -> None:
        """Call before it is mounted. See `Archive`."""
        self.archive = Archive(reload, also, lambda: self.scene.indexing.total)

    def compose(self) -> ComposeResult:
        yield self._heading
        yield from self.body()
        yield self._keys

    def on_mount(self) -> None:
        self.bindings_updated_signal.subscribe(self, lambda _: self._keys.redraw())
        if self.archive:
            self.run_worker(self.archive.run(), group="archive")
            self.set_interval(_PULSE, self._pulse)

    def redraw(self) -> None:
        for pane in self.walk_children():
            if isinstance(pane, Drawn) and pane is not self._keys:
                pane.redraw()

    def flow(self, name: str, *arguments: object) -> None:
        """It belongs to the application, since it may outlive this screen."""
        self.desk.start(name, *arguments)

    def action_close(self) -> None:
        self.dismiss()

    async def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            await self.run_action(action)

    def _pulse(self) -> None:
        assert self.archive
        self._heading.redraw()
        if (problems := (self.archive.problem, self.archive.text_problem)) != self._problems:
            for problem in set(problems) - {"", *self._problems}:
                self.desk.tell(problem, "bad", keep=True)
            self._problems = problems
            self.redraw()

    def _draw_heading(self, width: int, height: int) -> list[Text]:
        figures, text = self.scene.indexing, self.archive and self.archive.progress
        state = Text(style="muted")
        if figures.total:
            state.append(f"indexing {figures.done:,} of {figures.total:,} ")
        elif text and text.total > 1:
            state.append(f"reading text {text.done:,} of {text.total:,} ")
        elif self.archive and self.archive.text_problem:
            state.append("text not indexed ", "bad")
        return [spread(Text.assemble((" agytui ", "brand"), "  ", self.heading()), state, width)]

    def _draw_keys(self, width: int, height: int) -> list[Text]:
        keys: dict[str | None, str] = {}
        for key, active in self.active_bindings.items():
            if active.enabled:
                keys.setdefault(active.binding.id, key_name(key))

        def shown(pairs: Iterable[tuple[str, str]]) -> list[Text]:
            return [hint(keys[name], words) for name, words in pairs if name in keys]

        return [key_line(shown(self.hints()), shown((("help", "help"), ("back", "back"))), width)]


def choices(names: Iterable[str], chosen: str, action: str) -> Text:
    """A row of tabs. A click on one runs `action` with its number."""
    line = Text()
    for number, name in enumerate(names):
        tab = Text(f" {name} ", "key" if name == chosen else "muted")
        tab.stylize(Style(reverse=name == chosen, meta={"action": f"{action}({number})"}))
        line += tab
    return line
