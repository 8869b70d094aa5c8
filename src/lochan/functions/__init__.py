"""Spark's functions, operators and casts: each one's name, type rule and DuckDB form."""
