"""A terminal dashboard for Google's Antigravity CLI."""
