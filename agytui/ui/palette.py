"""Offers every action of the open screen to Textual's command palette."""

from collections.abc import Iterator
from functools import partial
from typing import Any, cast

from textual import command
from textual.binding import Binding
from textual.command import CommandList, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.widget import Widget
from textual.worker import Worker

from agytui.ui.actions import Action, actions_on
from agytui.ui.bursts import ClosesOnce, can_do
from agytui.ui.dashboard import Dashboard

_WIDTH = 50


class CommandPalette(command.CommandPalette, ClosesOnce[None]):
    def __init__(self) -> None:
        super().__init__([_Actions])

    def run_worker(self, *arguments: Any, **options: Any) -> Worker[Any]:
        """Textual starts a search even after the palette has closed, and that one finds no list to fill."""
        options["exit_on_error"] = self in self.app.screen_stack
        return super().run_worker(*arguments, **options)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "command_list" or all(can_do(it, str(parameters[0])) for it in self.query(CommandList))


class _Actions(Provider):
    _has_run = False

    async def discover(self) -> Hits:
        for action in self._actions():
            text = action.binding.description
            yield DiscoveryHit(_row(Content(text), action), partial(self._run, action), text)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for action in self._actions():
            text = action.binding.description
            # A word of the description counts for more than letters scattered through it.
            score = matcher.match(text) + 100 * (query.casefold() in f"{action.binding.id or ''} {text}".casefold())
            if score:
                yield Hit(score, _row(Content(text), action), partial(self._run, action), text)

    def _actions(self) -> Iterator[Action]:
        screen, scene = self.screen, cast(Dashboard, self.app.screen_stack[0]).scene
        usable = (it for it in actions_on(screen, scene) if not isinstance(it.node, Widget) or it.node.display)
        for action in sorted(usable, key=lambda action: isinstance(screen, Dashboard) and action.node is not self.app):
            if action.binding.key == "1" and action.node is self.app and isinstance(screen, Dashboard):
                for number, account in enumerate(scene.survey.pool.listed, 1):
                    switch = Binding("", f"flow('driving.switch', {number})", f"Switch to account {account.name}")
                    yield action._replace(keys=str(number) * (number < 10), binding=switch)
            elif action.binding.id != "palette" and action.binding.action:
                yield action

    async def _run(self, action: Action) -> None:
        if self._has_run:  # a doubled Enter
            return
        self._has_run = True
        if not await self.app.run_action(action.binding.action, action.node):
            self.app.notify(action.why_not or "Not just now.", severity="warning", markup=False)


def _row(name: Content, action: Action) -> Content:
    row = Content.assemble(name, " " * max(2, _WIDTH - name.cell_length), (action.keys, "bold $primary"))
    return Content.assemble(row.stylize("dim"), (f"\n  {action.why_not}", "italic dim")) if action.why_not else row
