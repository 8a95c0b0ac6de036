"""Snapshots of a workspace in a git repository of our own, and the way back to one."""

from agytui.continuity.checkpoints.model import Checkpoint
from agytui.continuity.checkpoints.saving import listed, take

__all__ = ["Checkpoint", "listed", "take"]
