"""Drafting a schema for a table, as `init` does."""
