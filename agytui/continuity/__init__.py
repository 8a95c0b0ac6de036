"""What keeps work alive: planning before a turn, breakers during it, and checkpoints and the handoff after it."""
