"""A prompt's class, route and pre-flight, together."""

from typing import NamedTuple

from agytui.continuity.classifier.tasks import Classed, classify, steps
from agytui.continuity.planning import routing
from agytui.continuity.planning.forecast import Forecast, Setting, forecast
from agytui.continuity.planning.models import Model, effort_in
from agytui.continuity.planning.outlook import Outlook, Place
from agytui.continuity.planning.preflight import Fit, fit
from agytui.continuity.planning.routing import Route
from agytui.text import one_line

_FIRST_STEP = "For now, do only the first step"
_STOP_THERE = "Then stop, and list what is left."


class Advice(NamedTuple):
    classed: Classed
    forecast: Forecast
    place: Place
    own: Fit
    """On the model that is chosen now."""
    route: Route | None
    fallback: Route | None
    """If it may not fit."""
    fits: dict[Model, Fit]

    @property
    def routed(self) -> Fit:
        return self.fits[self.route.model] if self.route else self.own

    @property
    def switches(self) -> bool:
        """The proposal is not what is chosen already."""
        route, place = self.route, self.place
        if route is None:
            return False
        return not route.model.is_called(place.model) or bool(route.effort and place.effort not in ("", route.effort))


def advise(prompt: str, file_tokens: int, outlook: Outlook, place: Place, now: float) -> Advice:
    model = place.model or place.cached_model or outlook.default_model
    place = place._replace(model=model, effort=effort_in(place.effort) or effort_in(model))
    before = [sent.task for sent in outlook.journal if place.conversation and sent.conversation == place.conversation]
    classed = classify(unsplit(prompt), before[-1] if before else None)
    task = "edit" if is_split(prompt) else classed.task if classed.why else None
    added = text_tokens(prompt)
    setting = Setting(not place.context, place.context, added, file_tokens, place.limit, place.conversation, task)
    range_ = forecast(setting, outlook.history)
    fits = {offered: fit(offered.id, range_, outlook, place, now) for offered in outlook.models}
    own = next((f for offered, f in fits.items() if offered.is_called(model)), None)
    own = own or fit(model, range_, outlook, place, now)
    return Advice(
        classed,
        range_,
        place,
        own,
        routing.route(classed, fits, range_, outlook, place) if outlook.config.routing.enabled else None,
        routing.fallback(fits, own, outlook, classed.task) if own.verdict != "go" else None,
        fits,
    )


def text_tokens(text: str) -> int:
    """Four ASCII characters make a token, and so does one of another script."""
    narrow = len(text.encode("ascii", "ignore"))
    return narrow // 4 + len(text) - narrow


def split(prompt: str) -> str:
    """A draft that keeps all of the prompt, and asks for its first step alone."""
    listed = steps(prompt)
    first = f" ({one_line(listed[0], 80)})" if len(listed) > 1 else ""
    return f"{prompt}\n\n{_FIRST_STEP}{first}. {_STOP_THERE}"


def is_split(prompt: str) -> bool:
    return unsplit(prompt) != prompt


def unsplit(prompt: str) -> str:
    head, _, last = prompt.rpartition("\n\n")
    return head if head and last.startswith(_FIRST_STEP) else prompt
