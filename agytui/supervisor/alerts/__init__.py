"""Tells the person what happened while they looked elsewhere."""
