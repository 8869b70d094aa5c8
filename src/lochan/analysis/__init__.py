"""Resolves names and types, and makes every coercion explicit."""
