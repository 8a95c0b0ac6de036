"""Checkpoints and the handoff."""

from typing import Annotated

from msgspec import Meta, Struct


class Checkpoints(Struct, frozen=True):
    enabled: Annotated[bool, Meta(description="Save the workspace before each turn, on a trip and at a wall")] = True
