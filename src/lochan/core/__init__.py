"""Spark's data types, errors and settings."""
