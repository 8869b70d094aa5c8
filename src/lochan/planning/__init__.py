"""Turns tables into pruned scans."""
