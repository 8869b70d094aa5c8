"""Java's datetime patterns, as Spark restricts them, compiled to DuckDB expressions."""
