"""Spark SQL and PySpark on Delta Lake and Apache Hudi tables, with no JVM."""
