"""Runs typed plans on DuckDB."""
