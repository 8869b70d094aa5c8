"""DuckDB on a table's bare Parquet files: the floor for a query."""

from benchmarks.job import Job, Results


def query(job: Job) -> Results:
    """Reads every Parquet file, which is right only for a table with one commit."""
    import duckdb

    connection = duckdb.connect()
    for table in job.given:
        files = [str(file) for file in (job.warehouse / table).glob("[!.]*.parquet")]
        connection.read_parquet(files).create_view(table)
    return [connection.sql(text).fetchall() for text in job.queries]
