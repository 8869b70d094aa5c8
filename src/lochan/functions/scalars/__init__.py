"""Functions of one row."""
