"""What the full-screen pages share: their frame, and a table of any length."""
