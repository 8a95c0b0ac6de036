"""Runs turns in our own agy. `Driver` is the way in."""
