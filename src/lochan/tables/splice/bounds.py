"""The statistics of column chunks: their order, and those of several chunks as one."""

import struct
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import pyarrow as pa

from lochan.engine import parquet_metadata as m

FLOATS = {m.FLOAT: "<f", m.DOUBLE: "<d"}
_DECIMAL = 5  # a ConvertedType
_MOST_BYTES = 4096  # as in parquet-java


def value_of(leaf: m.SchemaElement, bound: bytes) -> Any:
    """A number or bytes, which order as the column does. Spark has no unsigned numbers."""
    if leaf.type in FLOATS:
        return struct.unpack(FLOATS[leaf.type], bound)[0]
    if leaf.type in (m.BOOLEAN, m.INT32, m.INT64):
        return int.from_bytes(bound, "little", signed=True)
    if leaf.converted_type == _DECIMAL or (leaf.logical_type and leaf.logical_type.decimal):
        return int.from_bytes(bound, "big", signed=True)
    return bound


def value_of_scalar(value: pa.Scalar) -> Any:
    """As `value_of` gives it."""
    if pa.types.is_temporal(value.type):
        return value.value
    if pa.types.is_decimal(value.type):
        return int(f"{value.as_py():f}".replace(".", ""))
    return value.as_buffer().to_pybytes() if isinstance(value, pa.BinaryScalar) else value.as_py()


def of_values(leaf: m.SchemaElement, values: Sequence[bytes], null_count: int) -> m.Statistics:
    statistics = m.Statistics(null_count=null_count)
    ordered = sorted(values, key=partial(value_of, leaf))
    if ordered and len(ordered[0]) + len(ordered[-1]) <= _MOST_BYTES:
        statistics.min_value, statistics.max_value = ordered[0], ordered[-1]
        statistics.is_min_value_exact = statistics.is_max_value_exact = True
    return statistics


def combined(leaf: m.SchemaElement, parts: Iterable[m.ColumnMetaData]) -> m.Statistics:
    """What is unknown of one part is unknown of the whole."""
    counted = [(part.statistics or m.Statistics(), part.num_values) for part in parts]
    nulls = [one.null_count for one, _ in counted if one.null_count is not None]
    whole = m.Statistics(null_count=sum(nulls) if len(nulls) == len(counted) else None)
    with_values = [one for one, count in counted if one.null_count != count]
    ranges = [(found, one) for one in with_values if (found := range_of(leaf, one))]
    if ranges and len(ranges) == len(with_values):
        low = min(ranges, key=lambda pair: pair[0][0])[1]
        high = max(ranges, key=lambda pair: pair[0][1])[1]
        whole.min_value, whole.is_min_value_exact = low.min_value, low.is_min_value_exact
        whole.max_value, whole.is_max_value_exact = high.max_value, high.is_max_value_exact
    return whole


def range_of(leaf: m.SchemaElement, statistics: m.Statistics | None) -> tuple[Any, Any] | None:
    """None where the bounds are missing, or have no order: INT96 has none, and nor has NaN."""
    if statistics is None or statistics.nan_count or leaf.type == m.INT96:
        return None
    if statistics.min_value is None or statistics.max_value is None:
        return None
    low, high = value_of(leaf, statistics.min_value), value_of(leaf, statistics.max_value)
    return (low, high) if low <= high else None


def drop_float_bounds(meta: m.ColumnMetaData) -> None:
    """For a chunk with a NaN. Arrow leaves it out of the bounds, by which Spark skips chunks."""
    if meta.type in FLOATS and meta.statistics:
        meta.statistics = m.Statistics(null_count=meta.statistics.null_count)
