"""The background worker: turns file changes into events for the screen and rows for the ledger."""
