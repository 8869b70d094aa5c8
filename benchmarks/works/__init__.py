"""The pieces of work that are measured. A new one is an entry in its format's `works`."""
