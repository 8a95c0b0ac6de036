"""The screens for checkpoints and the handoff."""
