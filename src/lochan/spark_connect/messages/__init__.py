"""Spark Connect messages to plans, a module for each family."""
