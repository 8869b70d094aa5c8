"""Java's regular expressions, on RE2 where that gives the same matches, else on Python's `re`."""
