"""Checkpoints and the handoff."""

from typing import Annotated

from msgspec import Meta, Struct


class Checkpoints(Struct, frozen=True):
    enabled: Annotated[bool, Meta(description="Save the workspace before each turn, on a trip and at a wall")] = True
    max_files: Annotated[int, Meta(ge=1, description="Decline a workspace with more files and folders")] = 100_000
    max_workspace_mb: Annotated[int, Meta(ge=1, description="Decline a workspace with more megabytes to save")] = 1000
    max_file_mb: Annotated[int, Meta(ge=1, description="Skip and list a file of more megabytes")] = 20
    max_store_mb: Annotated[
        int, Meta(ge=1, description="Drop a workspace's oldest checkpoints when they take more megabytes")
    ] = 2000
    keep_days: Annotated[int, Meta(ge=1, description="Drop checkpoints after this many days")] = 30
