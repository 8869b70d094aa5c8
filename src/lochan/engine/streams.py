"""A `StreamScan` in the form that DuckDB reads."""

import pyarrow as pa

from lochan.engine.arrow import engine_type, for_engine
from lochan.plan.streams import StreamScan


def stream_query(scan: StreamScan, name: str) -> str:
    """DuckDB takes a stream for one row, and would hold it in memory for a join. It guesses that
    a filter keeps a fifth, so the second part, which has no rows, gives it the true size.
    """
    nulls = ", ".join(["NULL"] * len(scan.output))
    padding = f"SELECT {nulls} FROM range({5 * scan.estimated_rows}) WHERE range < 0"
    return f"FROM {name} UNION ALL {padding}"


class ArrowStream:
    """DuckDB asks for a new stream whenever it binds or scans, and pulls only what it needs."""

    def __init__(self, scan: StreamScan, names: list[str]) -> None:
        self._scan = scan
        self._names = names

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        types = [column.type for column in self._scan.output]
        schema = pa.schema(zip(self._names, map(engine_type, types), strict=True))
        tables = (for_engine(table, types) for table in self._scan.read())
        batches = (b.rename_columns(self._names) for table in tables for b in table.to_batches())
        return pa.RecordBatchReader.from_batches(schema, batches).__arrow_c_stream__()
