"""The Insight screen: one file a view."""
