"""A `StreamScan` in the form that DuckDB reads."""

import pyarrow as pa

from lochan.engine.arrow import engine_type, for_engine
from lochan.plan.streams import StreamScan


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
