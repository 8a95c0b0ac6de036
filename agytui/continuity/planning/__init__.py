"""Before a turn: which model, what it will cost, and whether it fits. Pure functions, but for `plan_store`."""
