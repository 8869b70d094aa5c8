"""Whether engines did the same work."""

import math
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder
from hudi import HudiTableBuilder

from benchmarks.job import Rows


def checksum(path: Path, table_format: str) -> Rows:
    """A table's size and a hash of its rows, as the format's own Rust library reads them."""
    if table_format == "delta":
        stream = QueryBuilder().register("t", DeltaTable(path)).execute("select * from t")
        rows = pa.RecordBatchReader.from_stream(stream)
    else:
        rows = pa.Table.from_batches(HudiTableBuilder.from_base_uri(str(path)).build().read())
    row_hash = "hash(*columns(lambda name: not starts_with(name, '_hoodie_')))"
    return duckdb.from_arrow(rows).aggregate(f"count(*), sum({row_hash})").fetchall()


def agree(left: Any, right: Any) -> bool:
    """Rows must come in one order. Engines round a quotient differently: Spark to six places."""
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        return len(left) == len(right) and all(map(agree, left, right))
    if isinstance(left, float | Decimal) and isinstance(right, float | Decimal):
        return math.isclose(left, right, rel_tol=1e-12, abs_tol=1.001e-6)
    return bool(left == right)
