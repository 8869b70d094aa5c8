"""The statements that only Delta has."""
