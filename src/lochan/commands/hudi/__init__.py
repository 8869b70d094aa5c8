"""Statements that only Hudi tables have."""
