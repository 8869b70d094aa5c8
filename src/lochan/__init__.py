"""Spark SQL and PySpark on Delta Lake and Apache Hudi tables, with no JVM."""

from lochan.api import Connection, Result, connect, spark_session
from lochan.core.errors import LochanError

__all__ = ["Connection", "LochanError", "Result", "connect", "spark_session"]
