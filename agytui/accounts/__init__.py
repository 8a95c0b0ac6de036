"""Accounts and their quota."""
