"""Typing a prompt: the box, the line above it, and the advice on what is typed."""
