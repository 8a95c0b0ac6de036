"""The dashboard's small panes, one a file."""
