"""Arithmetic, comparison, logic and conditionals."""
