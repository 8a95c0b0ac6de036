"""Tells what kind of work a prompt asks for, with no model call."""
