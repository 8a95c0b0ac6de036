"""The models that agy offers: how able each is taken to be, and what its tokens weigh."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from agytui.agy.session import Choice, Option
from agytui.config.schema import Routing
from agytui.conversations.model import Usage

EFFORTS = ("low", "medium", "high", "xhigh")
CACHE_PRICE = 1 / 20
_SUFFIX = re.compile(rf"-({'|'.join(EFFORTS)}|extra|thinking)$")


class Tier(IntEnum):
    LIGHT = 0
    STANDARD = 1
    DEEP = 2


# Dollars for a million input and output tokens. Flash's and Argon's are published; the middle is twice Flash's.
_PRICES = {Tier.LIGHT: (0.75, 3.75), Tier.STANDARD: (1.5, 7.5), Tier.DEEP: (6.0, 30.0)}


class Model(Struct, frozen=True):
    id: str
    """Without an effort."""
    name: str
    efforts: tuple[str, ...] = ()
    """Empty if it has none, or agy has not shown them."""

    @property
    def key(self) -> str:
        return key_of(self.id)

    @property
    def short_name(self) -> str:
        return re.sub(r"^(?:Gemini [\d.]+|Claude) | \((?:Thinking|Medium)\)$", "", self.name)

    def is_called(self, name: str) -> bool:
        return key_of(name) in (self.key, key_of(self.name))

    def slug(self, effort: str) -> str:
        """What print mode takes."""
        return f"{self.id}-{effort}" if effort in self.efforts else self.id


@lru_cache(256)
def key_of(name: str) -> str:
    """The same for a model's id, its slugs and its display names."""
    return _SUFFIX.sub("", _slugged(name))


def effort_in(name: str) -> str:
    """Of a slug, a display name, or an effort's own name."""
    last = _slugged(name).rpartition("-")[2].replace("extra", "xhigh")
    return last if last in EFFORTS else ""


def _slugged(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower()))


@lru_cache(256)
def tier_of(name: str, routing: Routing) -> Tier:
    """A call that names no model wrote a title or served a tool, which is light work."""
    words = set(key_of(name).split("-"))
    if not name or words & set(re.findall(r"\w+", routing.light_models.lower())):
        return Tier.LIGHT
    return Tier.DEEP if words & set(re.findall(r"\w+", routing.deep_models.lower())) else Tier.STANDARD


def weight(usage: Usage, name: str, routing: Routing) -> float:
    """In list-price dollars, which is what quota is taken to be counted in."""
    per_input, per_output = _PRICES[tier_of(name, routing)]
    return ((usage.input + usage.cache_read * CACHE_PRICE) * per_input + usage.output * per_output) / 1e6


def find(models: Iterable[Model], name: str) -> Model | None:
    return next((model for model in models if name and model.is_called(name)), None)


def from_choices(choices: Sequence[Choice]) -> tuple[Model, ...]:
    """`agy models` has a line for each effort, and ACP one for each model."""
    lines = Counter(key_of(choice.value) for choice in choices)
    found: dict[str, Model] = {}
    for choice in choices:
        key, effort = key_of(choice.value), effort_in(choice.value)
        if lines[key] > 1 and effort:
            efforts = (*(found[key].efforts if key in found else ()), effort)
            found[key] = Model(choice.value.removesuffix(f"-{effort}"), re.sub(r" \(\w+\)$", "", choice.name), efforts)
        else:
            found.setdefault(key, Model(choice.value, choice.name))
    return tuple(found.values())


def from_options(options: Mapping[str, Option], known: Sequence[Model] = ()) -> tuple[Model, ...]:
    """ACP shows only the efforts of the model in use; the others keep those that are `known`."""
    offered, levels = options.get("model"), options.get("thought_level")

    def with_efforts(model: Model) -> Model:
        if offered and levels and model.is_called(offered.current):
            return replace(model, efforts=tuple(choice.value for choice in levels.choices))
        before = find(known, model.id)
        return replace(model, efforts=model.efforts or (before.efforts if before else ()))

    return tuple(map(with_efforts, from_choices(offered.choices if offered else ())))


def from_name(name: str) -> Model:
    """For one that is only known from a conversation or from agy's settings."""
    key = key_of(name)
    bare = re.sub(r" \(\w+\)$", "", name) if " " in name else _SUFFIX.sub("", name)
    words = re.sub(r"(?<=\d)-(?=\d)", ".", key).replace("-", " ")
    return Model(bare, bare if " " in name else words.title())


def nearest_effort(model: Model, wanted: str) -> str:
    """A model whose name has a fixed level offers no choice. Others are taken to have one until agy says."""
    if not model.efforts:
        return "" if _SUFFIX.search(model.id) or model.name.endswith(")") else wanted
    usual = [effort for effort in model.efforts if effort in EFFORTS]
    return min(usual, key=lambda effort: abs(EFFORTS.index(effort) - EFFORTS.index(wanted) - 0.1), default="")
