"""Spark SQL text to plans."""
