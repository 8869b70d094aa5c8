"""Algorithms over whole arrays. These import numpy, so entries import them late."""
