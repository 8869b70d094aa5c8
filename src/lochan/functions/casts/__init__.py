"""Conversions between types, and the rules that choose them."""
