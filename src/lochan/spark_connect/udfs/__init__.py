"""Python, pandas and Arrow functions that a client sends, as callables over Arrow."""
