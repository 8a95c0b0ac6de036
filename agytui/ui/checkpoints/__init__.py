"""The dialogs that list checkpoints and preview a restore."""
