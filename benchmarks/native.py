"""The work as peers without Spark SQL do it. Each function sets up, then returns the timed part.

They run in the peer's own environment, so each imports its library itself.
"""

from collections.abc import Callable

from benchmarks.job import Job, Rows, Timed

Native = Callable[[Job], Timed]


def query_with_duckdb(job: Job) -> Timed:
    """Reads every Parquet file, which is right only for a table with one commit."""
    import duckdb

    connection = duckdb.connect()
    for table in job.given:
        files = [str(file) for file in (job.warehouse / table).glob("[!.]*.parquet")]
        connection.read_parquet(files).create_view(table)
    return lambda: [connection.sql(query).fetchall() for query in job.queries]


def load_with_deltalake(job: Job) -> Timed:
    import pyarrow as pa
    from deltalake import write_deltalake
    from pyarrow.parquet import ParquetFile

    def load() -> list[Rows]:
        # A stream without read-ahead is the way that takes deltalake the least memory.
        source = ParquetFile(job.parquet["lineitem"])
        stream = pa.RecordBatchReader.from_batches(source.schema_arrow, source.iter_batches())
        write_deltalake(job.warehouse / "t", stream)
        return []

    return load


def sum_with_hudi(job: Job) -> Timed:
    import pyarrow as pa
    import pyarrow.compute as pc
    from hudi import HudiReadOptions, HudiTableBuilder

    def scan() -> list[Rows]:
        table = HudiTableBuilder.from_base_uri(str(job.warehouse / "lineitem")).build()
        batches = table.read(HudiReadOptions(projection=["l_quantity"]))
        return [[(pc.sum(pa.Table.from_batches(batches)["l_quantity"]).as_py(),)]]

    return scan
