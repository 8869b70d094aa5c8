"""What Spark makes of a Parquet file's footer."""

import json

import pyarrow as pa

from lochan.core import types as t
from lochan.core.arrow_types import from_arrow_schema
from lochan.core.errors import ExecutionError, Unsupported
from lochan.core.json_types import schema_from_json

SPARK_SCHEMA = "org.apache.spark.sql.parquet.row.metadata"


def read_footer(path: str) -> tuple[t.StructType, int]:
    """The file's schema and its number of rows."""
    import pyarrow.parquet as pq

    try:
        # Parquet has no unit of seconds, so that one marks INT96.
        with open(path, "rb") as handle:
            file = pq.ParquetFile(handle, coerce_int96_timestamp_unit="s")
    except pa.ArrowException as error:
        message = f"{path} is not a sound Parquet file: {error}"
        raise ExecutionError("FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER", message) from None
    if written_by_spark := (file.metadata.metadata or {}).get(SPARK_SCHEMA.encode()):
        return schema_from_json(json.loads(written_by_spark)), file.metadata.num_rows
    fields = [field.with_type(_as_spark_reads(field.type)) for field in file.schema_arrow]
    return from_arrow_schema(pa.schema(fields)), file.metadata.num_rows


def _as_spark_reads(arrow: pa.DataType) -> pa.DataType:
    if pa.types.is_timestamp(arrow) and arrow.unit == "ns":
        raise Unsupported("Parquet timestamps in nanoseconds, which Spark refuses too")
    if pa.types.is_timestamp(arrow) and arrow.unit == "s":
        return pa.timestamp("us", "UTC")
    if pa.types.is_duration(arrow):
        return pa.int64()
    if pa.types.is_struct(arrow):
        return pa.struct([field.with_type(_as_spark_reads(field.type)) for field in arrow])
    if pa.types.is_map(arrow):
        return pa.map_(_as_spark_reads(arrow.key_type), _as_spark_reads(arrow.item_type))
    if isinstance(arrow, pa.ListType | pa.LargeListType | pa.FixedSizeListType):
        return pa.list_(_as_spark_reads(arrow.value_type))
    return pa.int32() if pa.types.is_null(arrow) else arrow
