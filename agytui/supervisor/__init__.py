"""The background worker: the one place where agy, the accounts, the ledger and continuity are wired together."""
