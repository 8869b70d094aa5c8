"""The SQL that reads Parquet files. Several of DuckDB's defaults are silently wrong for tables."""

import os
from array import array
from base64 import b64encode
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
from msgspec.structs import replace

from lochan.core import types as t
from lochan.engine.arrow import for_engine, internal_values
from lochan.engine.parquet_calendar import GREGORIAN, Calendar, calendar_of
from lochan.engine.parquet_fields import (
    ENCODED_VARIANT,
    Fields,
    decoded_variant,
    fields_in,
    may_differ,
)
from lochan.engine.parquet_variants import holds_variant, variant_nulls
from lochan.engine.renaming import Conversions, renamed
from lochan.plan import dialect
from lochan.plan.operators import ParquetScan
from lochan.storage.readable import each_readable

# In an inflated copy of a file, whether each row is deleted. No user's column has this name.
DELETED = t.StructField(f"deleted {os.urandom(8).hex()}", t.BOOLEAN)

_JSON_NULL = r"variant_bytes_to_variant('\x01\x00\x00\x00'::BLOB)"
_MOST_ARMS = 16
_MASK_BYTES = 2**17  # in one constant, which DuckDB copies for every vector
_WORDS_IN_FILE = 2**32
_LONGEST_LIST = 200  # DuckDB walks a constant list for every vector

# Gives the name under which the statement can read an Arrow table.
Register = Callable[[Any], str]


class Files(NamedTuple):
    """Some fields of some files."""

    paths: Sequence[str]
    fields: Sequence[t.StructField]
    rows: int  # an estimate
    has_positions: bool
    deleted: Sequence[bytes]
    are_inflated: bool = False

    def between(self, start: int, end: int) -> "Files":
        rows = self.rows * (end - start) // len(self.paths)
        return self._replace(
            paths=self.paths[start:end], rows=rows, deleted=self.deleted[start:end]
        )


class Source(NamedTuple):
    """A FROM item `p`, with the fields as `p0`, `p1`…, `file_index` and `file_row_number`."""

    sql: str
    indexes: Sequence[int]  # each file's `file_index`


def read_parquet(files: Files, register: Register) -> Source:
    count = len(files.paths)
    if not files.deleted:
        return Source(f"{_read_parquet(files)} p", range(count))
    # DuckDB guesses that a filter keeps a fifth, and would order joins by that.
    files = files._replace(rows=5 * files.rows)
    if files.are_inflated:
        rows = _read_parquet(files._replace(fields=[*files.fields, DELETED]))
        kept = f"NOT p{len(files.fields)}"
        arms = [f"SELECT *, file_index, file_row_number FROM {rows} WHERE {kept}"]
    elif count <= _MOST_ARMS:
        arms = [_arm(files.between(index, index + 1), index) for index in range(count)]
    else:
        # A union hides these joins from DuckDB's ordering of the query's own, which they derail.
        halves = (0, count // 2), (count // 2, count)
        arms = [_joined_to_masks(files.between(*half), half[0], register) for half in halves]
    return Source(f"({' UNION ALL '.join(arms)}) p", range(count))


def _read_parquet(files: Files) -> str:
    # Generated names, so that a column called `file_index` cannot hide DuckDB's own.
    entries = [_entry(field, f"p{i}") for i, field in enumerate(files.fields or [_absent_field()])]
    return (
        f"read_parquet([{', '.join(map(file_literal, files.paths))}],"
        f" schema = MAP {{{', '.join(entries)}}}, hive_partitioning = false, can_have_nan = true,"
        # With `schema`, DuckDB would otherwise plan joins as if the files held one row.
        f" explicit_cardinality = {max(files.rows, 1)})"
    )


def _arm(file: Files, index: int) -> str:
    (mask,) = file.deleted
    return (
        f"SELECT *, {index} AS file_index, file_row_number FROM {_read_parquet(file)}"
        f" WHERE {_bit_in(mask + bytes(1), 0, is_last=True)} = 0"
    )


def _bit_in(mask: bytes, first: int, is_last: bool) -> str:
    """The row's bit, in the part of a mask that starts at the row `first`."""
    if len(mask) > _MASK_BYTES:
        half = len(mask) // 2
        low = _bit_in(mask[:half], first, is_last=False)
        high = _bit_in(mask[half:], first + 8 * half, is_last)
        return f"CASE WHEN file_row_number < {first + 8 * half} THEN {low} ELSE {high} END"
    place = f"file_row_number - {first}" if first else "file_row_number"
    if is_last:  # the rows beyond the mask get its last bit
        place = f"least({place}, {8 * len(mask) - 1})"
    return f"get_bit(from_base64('{b64encode(mask).decode()}')::BIT, ({place})::INTEGER)"


def _joined_to_masks(files: Files, first: int, register: Register) -> str:
    """For many files, where planning an arm for each would take too long. Rows lose their order.

    It joins to the masks' 64-bit words. A whole mask would be copied for each row of a sparse scan.
    """
    import numpy as np

    keys, words = [], []
    for index, mask in enumerate(files.deleted):
        every = np.frombuffer(mask + bytes(-len(mask) % 8), ">i8").astype(np.int64)
        marked = np.flatnonzero(every)
        keys.append(marked + index * _WORDS_IN_FILE)
        words.append(every[marked])
    columns = [_longs(np.concatenate(parts)) for parts in (keys, words)]
    table = register(pa.Table.from_arrays(columns, ["key", "word"]))
    rows = _read_parquet(files)
    return (
        f"SELECT p.*, p.file_index::BIGINT + {first} AS file_index, p.file_row_number FROM {rows} p"
        f" LEFT JOIN {table} d"
        f" ON p.file_index::BIGINT * {_WORDS_IN_FILE} + (p.file_row_number >> 6) = d.s0"
        " WHERE (coalesce(d.s1, 0) >> (63 - (p.file_row_number & 63))) & 1 = 0"
    )


def _longs(buffer: Any) -> pa.Array:
    return pa.Array.from_buffers(pa.int64(), len(buffer), [None, pa.py_buffer(buffer)])


def parquet_query(scan: ParquetScan, register: Register, read: Callable[[Files], Source]) -> str:
    paths = scan.files["path"].to_pylist()
    if not paths:
        nulls = ", ".join(dialect.constant(None, column.type) for column in scan.output)
        return f"SELECT {nulls or 'NULL'} WHERE FALSE"
    fields = tuple(field for _, field in scan.stored)
    types = {nested for field in fields for nested in t.nested_types(field.type)}
    has_days = not types.isdisjoint((t.DATE, t.TIMESTAMP))
    by_file = may_differ(fields, scan.by_field_id)
    if not has_days and not by_file:
        return _query(scan, paths, {}, register, read)

    def layout(path: str) -> tuple[Calendar, Fields]:
        calendar = calendar_of(path) if has_days else GREGORIAN
        return calendar, fields_in(path, fields, scan.by_field_id) if by_file else fields

    groups: dict[tuple[Calendar, Fields], list[int]] = {}
    for index, found in enumerate(each_readable(layout, paths)):
        groups.setdefault(found, []).append(index)
    queries = []
    for (calendar, stored), indexes in groups.items():
        part = replace(scan, stored=tuple(zip((c for c, _ in scan.stored), stored, strict=True)))
        if len(groups) > 1:
            files = pa.concat_tables(scan.files.slice(index, 1) for index in indexes)
            rows = scan.estimated_rows * len(indexes) // len(paths)
            deleted = tuple(scan.deleted[index] for index in indexes if scan.deleted)
            part = replace(part, files=files.combine_chunks(), estimated_rows=rows, deleted=deleted)
        conversions = {**calendar.conversions, ENCODED_VARIANT: decoded_variant}
        queries.append(_query(part, [paths[i] for i in indexes], conversions, register, read))
    return " UNION ALL ".join(queries)


def _variant_nulls(paths: list[str], field: t.StructField) -> pa.Table:
    """A file's index and a position, for each."""
    found = (variant_nulls(path, field) for path in paths)
    return pa.concat_tables(
        pa.Table.from_arrays([pa.repeat(index, len(rows)), rows], ["file", "row"])
        for index, rows in enumerate(found)
    )


def _query(
    scan: ParquetScan,
    paths: list[str],
    conversions: Conversions,
    register: Register,
    read: Callable[[Files], Source],
) -> str:
    fields = [field for _, field in scan.stored]
    source, indexes = read(
        Files(paths, fields, scan.estimated_rows, scan.position is not None, scan.deleted)
    )
    items = {
        column.id: renamed(f"p.p{index}", field.type, column.type, conversions)
        for index, (column, field) in enumerate(scan.stored)
    }
    for index, (column, field) in enumerate(scan.stored):
        if holds_variant(field.type) and (nulls := _variant_nulls(paths, field)):
            source += (
                f" LEFT JOIN {register(nulls)} n{index} ON p.file_index::BIGINT = n{index}.s0"
                f" AND p.file_row_number = n{index}.s1"
            )
            items[column.id] = (
                f"CASE WHEN n{index}.s0 IS NULL THEN p.p{index} ELSE {_JSON_NULL} END"
            )
    if scan.position is not None:
        items[scan.position.id] = "p.file_row_number"
    if indexes[-1] - indexes[0] < _LONGEST_LIST:
        # Quicker than a join, and the rows keep their order.
        items |= {c.id: _looked_up(scan.files[name], c.type, indexes) for c, name in scan.per_file}
    elif scan.per_file:
        values = scan.files.select([name for _, name in scan.per_file])
        values = for_engine(values, [column.type for column, _ in scan.per_file])
        table = register(values.append_column("index", _longs(array("q", indexes))))
        source += f" LEFT JOIN {table} f ON p.file_index::BIGINT = f.s{len(scan.per_file)}"
        items |= {column.id: f"f.s{index}" for index, (column, _) in enumerate(scan.per_file)}
    return f"SELECT {', '.join(items[column.id] for column in scan.output) or 'NULL'} FROM {source}"


def _looked_up(values: pa.ChunkedArray, data_type: t.DataType, indexes: Sequence[int]) -> str:
    held = (value for chunk in values.chunks for value in internal_values(chunk, data_type))
    constants = dict(zip(indexes, (dialect.constant(v, data_type) for v in held), strict=True))
    if len(set(constants.values())) == 1:
        return constants[indexes[0]]
    listed = (constants.get(index, "NULL") for index in range(indexes[0], indexes[-1] + 1))
    return f"[{', '.join(listed)}][p.file_index::BIGINT + {1 - indexes[0]}]"


def file_literal(path: str) -> str:
    """A plain string would be a glob: `a[1]` reads `a1`."""
    return f"{{'filename': {dialect.string(path)}}}"


def _absent_field() -> t.StructField:
    """DuckDB needs a column to read, even to count rows."""
    return t.StructField("__absent", t.INT)


def _entry(field: t.StructField, name: str) -> str:
    key = dialect.string(field.name)
    children = ""
    if isinstance(field.type, t.StructType) and field.type.fields:
        named = zip(field.type.fields, dialect.field_names(field.type), strict=True)
        entries = (_entry(child, child_name) for child, child_name in named)
        children = f", children: MAP {{{', '.join(entries)}}}"
    return (
        f"{key}: {{name: {dialect.string(name)}, "
        f"type: {dialect.string(dialect.sql_type(field.type))}, default_value: NULL{children}}}"
    )
