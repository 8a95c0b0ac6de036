"""A brief with which a fresh conversation takes over, built from the stored one with no model call."""
