"""The engines that take Spark SQL. They run in their own environments, so each imports itself."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from benchmarks.job import Rows


def arrow_rows(table: Any) -> Rows:
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


def arrow_totals(table: Any) -> Rows:
    """A figure for each column, to compare tables that are too large to pass around."""
    import pyarrow as pa
    import pyarrow.compute as pc

    def total(column: Any) -> Any:
        if pa.types.is_date(column.type):
            return pc.max(column)
        is_number = pa.types.is_integer(column.type) or pa.types.is_decimal(column.type)
        return pc.sum(column if is_number else pc.utf8_length(column.cast(pa.large_string())))

    names = [name for name in table.column_names if not name.startswith("_hoodie_")]
    return [tuple(total(table[name]).as_py() for name in names)]


class Lochan:
    def __init__(self, connection: Any) -> None:
        self._connection = connection

    def rows(self, text: str) -> Rows:
        return arrow_rows(self._connection.sql(text).to_arrow())

    def read(self, text: str) -> Callable[[], Rows]:
        table = self._connection.sql(text).to_arrow()
        return lambda: arrow_totals(table)


class PySpark:
    def __init__(self, spark: Any) -> None:
        self._spark = spark

    def rows(self, text: str) -> Rows:
        return [tuple(row) for row in self._spark.sql(text).collect()]

    def read(self, text: str) -> Callable[[], Rows]:
        """Spark reads every value and drops it: moving them all to Python would be unfair."""
        frame = self._spark.sql(text)
        frame.write.format("noop").mode("overwrite").save()
        forms = {"date": "max({})", "string": "sum(length({}))"}
        totals = [
            forms.get(kind, "sum({})").format(name)
            for name, kind in frame.dtypes
            if not name.startswith("_hoodie_")
        ]
        return lambda: [tuple(frame.selectExpr(*totals).first())]


Session = Lochan | PySpark


@contextmanager
def _lochan(conf: dict[str, str]) -> Iterator[Session]:
    import lochan

    with lochan.connect(conf) as connection:
        yield Lochan(connection)


@contextmanager
def _lochan_pyspark(conf: dict[str, str]) -> Iterator[Session]:
    import lochan

    with lochan.spark_session(conf) as spark:
        yield PySpark(spark)


@contextmanager
def _sail(conf: dict[str, str]) -> Iterator[Session]:
    from pysail.spark import SparkConnectServer
    from pyspark.sql import SparkSession

    server = SparkConnectServer(ip="127.0.0.1")
    server.start()
    builder = SparkSession.builder.remote(f"sc://127.0.0.1:{server.listening_address[1]}")
    spark = builder.config(map=conf).getOrCreate()
    yield PySpark(spark)
    spark.stop()
    server.stop()


@contextmanager
def _spark(conf: dict[str, str]) -> Iterator[Session]:
    from pyspark.sql import SparkSession

    with SparkSession.builder.config(map=conf).getOrCreate() as spark:
        yield PySpark(spark)


SESSIONS = {"lochan": _lochan, "lochan-pyspark": _lochan_pyspark, "sail": _sail, "spark": _spark}
