"""Rows that the statement itself holds, for which a query would take longer than the work."""

import math
from collections import defaultdict
from pathlib import Path
from typing import cast
from uuid import uuid4

import pyarrow as pa
from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow_schema
from lochan.core.arrow_values import FLAT_TYPES, array_of
from lochan.engine.parquet_fields import FIELD_ID
from lochan.engine.parquet_pages import RUN_VALUES, arrow_writer
from lochan.engine.parquet_write import ColumnStatistics, ParquetLayout, WrittenFile, bound_text
from lochan.plan import operators as op
from lochan.plan.typed import Column, Expression, Literal

_MOST_BYTES = 2**20
_RAW = {t.DATE: pa.int32(), t.TIMESTAMP: pa.int64(), t.TIMESTAMP_NTZ: pa.int64()}
_RAW[t.STRING] = pa.binary()


def held_batch(plan: op.Operator) -> pa.RecordBatch | None:
    """The rows, if there are a few, and every value is a literal or is in Arrow already."""
    projections = []
    leaf = plan
    while isinstance(leaf, op.Project):
        if not all(map(_is_plain, leaf.expressions, leaf.output)):
            return None
        projections.append(leaf)
        leaf = leaf.child
    if not (count := _few(leaf)) or not plan.output or (arrays := _held_arrays(leaf)) is None:
        return None
    columns = {column.id: array for column, array in zip(leaf.output, arrays, strict=True)}
    for projection in reversed(projections):
        columns = {
            column.id: array_of([value.value] * count, value.type)
            if isinstance(value, Literal)
            else columns[cast(Column, value).id]
            for column, value in zip(projection.output, projection.expressions, strict=True)
        }
    arrays = [columns[column.id] for column in plan.output]
    return pa.RecordBatch.from_arrays(arrays, schema=to_arrow_schema(plan.schema))


def _is_plain(value: Expression, column: Column) -> bool:
    is_flat = isinstance(value, Literal) and isinstance(value.type, FLAT_TYPES)
    return (is_flat or isinstance(value, Column)) and value.type == column.type


def _few(leaf: op.Operator) -> int:
    """Its number of rows, or 0 if those are many or not at hand."""
    count = len(leaf.rows) if isinstance(leaf, op.Values) else 0
    if isinstance(leaf, op.ArrowScan) and len(leaf.table) < RUN_VALUES:
        count = len(leaf.table) if leaf.table.nbytes < _MOST_BYTES else 0
    return count if count < RUN_VALUES else 0


def _held_arrays(leaf: op.Operator) -> list[pa.Array] | None:
    if isinstance(leaf, op.ArrowScan):
        if leaf.table.schema.types != to_arrow_schema(leaf.schema).types:
            return None
        return [pa.concat_arrays(column.chunks) for column in leaf.table.columns]
    assert isinstance(leaf, op.Values)
    arrays = []
    for column, cells in zip(leaf.output, zip(*leaf.rows, strict=True), strict=True):
        literals = [c for c in cells if isinstance(c, Literal) and _is_plain(c, column)]
        if len(literals) < len(cells):
            return None
        arrays.append(array_of([cell.value for cell in literals], column.type))
    return arrays


def are_few(plan: op.Operator, layout: ParquetLayout) -> bool:
    """Whether `encode_few` takes them. DuckDB's file of so few would often be written again."""
    pairs = zip(plan.output, layout.schema.fields, strict=False)
    if not all(isinstance(f.type, FLAT_TYPES) and c.type == f.type for c, f in pairs):
        return False
    while isinstance(plan, op.Project):
        plan = plan.child
    return _few(plan) > 0


def write_few(rows: pa.Table, directory: str, layout: ParquetLayout) -> list[WrittenFile]:
    files = []
    for file, data in encode_few(rows, layout):
        files.append(replace(file, path=f"{directory}/{file.path}"))
        Path(files[-1].path).write_bytes(data)
    return files


def encode_few(rows: pa.Table, layout: ParquetLayout) -> list[tuple[WrittenFile, bytes]]:
    """Files that are not written yet, with random names for their paths."""
    width = len(layout.schema.fields)
    if not layout.partition_count:
        return [_encode(rows, layout, ())]
    partitions = defaultdict(list)
    for index, key in enumerate(zip(*(c.to_pylist() for c in rows.columns[width:]), strict=True)):
        partitions[key].append(rows.slice(index, 1))
    return [
        _encode(pa.concat_tables(parts).select(range(width)), layout, key)
        for key, parts in partitions.items()
    ]


def _encode(
    rows: pa.Table, layout: ParquetLayout, partition: tuple[str | None, ...]
) -> tuple[WrittenFile, bytes]:
    fields = layout.schema.fields
    arrays = [pa.concat_arrays(column.chunks) for column in rows.columns]
    pairs = list(zip(fields, arrays, strict=True))
    statistics: dict[tuple[str, ...], ColumnStatistics] = {
        (field.name,): _statistics(values, field.type) for field, values in pairs
    }
    schema = pa.schema([_arrow_field(field, values.type) for field, values in pairs])
    sink = pa.BufferOutputStream()
    has_nan = any(column.has_nan for column in statistics.values())
    with arrow_writer(sink, schema, layout, statistics=not has_nan) as writer:
        writer.write_table(pa.Table.from_arrays(arrays, schema=schema))
    data = sink.getvalue().to_pybytes()
    return WrittenFile(f"{uuid4()}.parquet", len(rows), len(data), partition, statistics), data


def _arrow_field(field: t.StructField, arrow_type: pa.DataType) -> pa.Field:
    field_id = field.metadata.get(FIELD_ID)
    metadata = None if field_id is None else {"PARQUET:field_id": str(int(field_id))}
    return pa.field(field.name, arrow_type, metadata=metadata)


def _statistics(array: pa.Array, data_type: t.DataType) -> ColumnStatistics:
    raw = array.view(_RAW[data_type]) if data_type in _RAW else array
    present = [value for value in raw.to_pylist() if value is not None]
    values = [v for v in present if not (isinstance(v, float) and math.isnan(v))]
    low = high = None
    if values and not isinstance(data_type, t.BinaryType | t.BooleanType):
        low, high = (
            str(end) if isinstance(data_type, t.DecimalType) else bound_text(end, data_type)
            for end in (min(values), max(values))
        )
    return ColumnStatistics(array.null_count, low, high, len(values) < len(present))
