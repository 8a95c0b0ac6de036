"""Rules that keep work alive, as pure functions of a conversation."""
