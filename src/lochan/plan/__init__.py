"""Immutable nodes for expressions, relations and commands."""
