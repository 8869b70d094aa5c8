"""JSON text as Spark reads and writes it, for files and for functions."""
