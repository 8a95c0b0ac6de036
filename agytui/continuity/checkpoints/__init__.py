"""Snapshots of a workspace in a git repository of our own, and the way back to one."""
