"""Reads files from before a field's type was promoted, where DuckDB's own cast is not Hudi's."""

from functools import lru_cache

import pyarrow as pa
from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow
from lochan.core.cache import Cache
from lochan.engine.engine import Engine
from lochan.functions.casts.nested import rebuild
from lochan.functions.casts.to_string import Printer
from lochan.plan import build
from lochan.plan import operators as op
from lochan.plan.typed import Expression, new_column
from lochan.storage.base import Storage
from lochan.tables.evolution import parts, with_parts
from lochan.tables.hudi.column_ranges import footer

# By the type now, and the file's.
_EARLIER: dict[t.DataType, dict[pa.DataType, t.DataType]] = {
    t.DOUBLE: {pa.float32(): t.FLOAT},
    t.STRING: {pa.float32(): t.FLOAT, pa.float64(): t.DOUBLE, pa.binary(): t.BINARY},
    t.BINARY: {pa.string(): t.STRING},
}
_file_types: Cache[tuple[str, int], pa.DataType] = Cache(20_000)


@lru_cache(maxsize=64)
def suspects(schema: t.StructType, created: t.StructType) -> frozenset[str]:
    """The columns that a file may hold in such an earlier type."""
    return frozenset(
        field.name
        for field in schema.fields
        if any(nested in _EARLIER for nested in t.nested_types(field.type))
        and (created.find(field.name) or replace(field, type=t.NULL)).type.sql != field.type.sql
    )


def as_stored(storage: Storage, path: str, size: int, schema: t.StructType) -> t.StructType:
    if (stored := _file_types.get((path, size))) is None:
        stored = pa.struct(footer(storage, path, size).schema.to_arrow_schema())
        _file_types.put((path, size), stored)
    found = _as_stored(schema, stored)
    assert isinstance(found, t.StructType)
    return found


def promote(value: Expression, target: t.DataType) -> Expression:
    if value.type == target:
        return value
    if inner := parts(target):
        return rebuild(value, target, lambda part, index: promote(part, inner[index].type))
    if target == t.DOUBLE:  # by its digits, so that 0.1 stays 0.1
        return build.native(target, "$0::VARCHAR::DOUBLE", value)
    if target == t.BINARY:
        return build.native(target, "encode($0)", value)
    return Printer("UTC", plain=False).text(value)


def promote_array(engine: Engine, array: pa.ChunkedArray, target: t.DataType) -> pa.ChunkedArray:
    """For a column of a log block."""
    column = new_column("stored", _as_stored(target, array.type))
    array = array.cast(to_arrow(column.type), safe=False)
    if column.type == target:
        return array
    rows = op.ArrowScan((column,), pa.Table.from_arrays([array], [column.name]))
    return engine.collect(op.project(rows, [("promoted", promote(column, target))]))[0]


@lru_cache(maxsize=1024)
def _as_stored(now: t.DataType, stored: pa.DataType) -> t.DataType:
    if isinstance(now, t.StructType) and pa.types.is_struct(stored):
        inner = {field.name: field.type for field in stored}
    elif isinstance(now, t.ArrayType) and pa.types.is_list(stored):
        inner = {"element": stored.value_type}
    elif isinstance(now, t.MapType) and pa.types.is_map(stored):
        inner = {"value": stored.item_type}
    else:
        return _EARLIER.get(now, {}).get(stored, now)
    return with_parts(
        now,
        [
            replace(field, type=_as_stored(field.type, inner.get(field.name, pa.null())))
            for field in parts(now)
        ],
    )
