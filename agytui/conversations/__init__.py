"""agy's conversation databases, read as typed steps, model calls and compactions."""
