"""Our own record of what was spent, which outlives agy's files."""
