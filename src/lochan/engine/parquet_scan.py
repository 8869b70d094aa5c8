"""The SQL that reads Parquet files. Several of DuckDB's defaults are silently wrong for tables."""

from collections.abc import Callable
from typing import Any

import pyarrow as pa
from msgspec.structs import replace

from lochan.core import types as t
from lochan.engine.arrow import for_engine
from lochan.engine.parquet_calendar import Calendar, calendar_of
from lochan.engine.renaming import Conversions, renamed
from lochan.plan import dialect
from lochan.plan.operators import ParquetScan

FIELD_ID = "parquet.field.id"


def parquet_query(scan: ParquetScan, register: Callable[[Any], str]) -> str:
    paths = scan.files["path"].to_pylist()
    if not paths:
        nulls = ", ".join(dialect.constant(None, column.type) for column in scan.output)
        return f"SELECT {nulls or 'NULL'} WHERE FALSE"
    types = (nested for _, field in scan.stored for nested in t.nested_types(field.type))
    if not any(nested in (t.DATE, t.TIMESTAMP) for nested in types):
        return _query(scan, paths, {}, register)

    groups: dict[Calendar, list[int]] = {}
    for index, path in enumerate(paths):
        groups.setdefault(calendar_of(path), []).append(index)
    queries = []
    for calendar, indexes in groups.items():
        part = scan
        if len(groups) > 1:
            files = pa.concat_tables(scan.files.slice(index, 1) for index in indexes)
            rows = scan.estimated_rows * len(indexes) // len(paths)
            part = replace(scan, files=files.combine_chunks(), estimated_rows=rows)
        queries.append(_query(part, [paths[i] for i in indexes], calendar.conversions, register))
    return " UNION ALL ".join(queries)


def _query(
    scan: ParquetScan, paths: list[str], conversions: Conversions, register: Callable[[Any], str]
) -> str:
    # Generated names, so that a column called `file_index` cannot hide DuckDB's own.
    fields = [field for _, field in scan.stored] or [_absent_field()]
    entries = [_entry(field, f"p{i}", scan.by_field_id) for i, field in enumerate(fields)]
    source = (
        f"read_parquet([{', '.join(map(_file, paths))}], schema = MAP {{{', '.join(entries)}}},"
        " hive_partitioning = false, can_have_nan = true,"
        # With `schema`, DuckDB would otherwise plan joins as if the files held one row.
        f" explicit_cardinality = {max(scan.estimated_rows, 1)}) p"
    )
    items = {
        column.id: renamed(f"p.p{index}", field.type, column.type, conversions)
        for index, (column, field) in enumerate(scan.stored)
    }
    if scan.position is not None:
        items[scan.position.id] = "p.file_row_number"
    if scan.per_file:
        values = scan.files.select([name for _, name in scan.per_file])
        values = for_engine(values, [column.type for column, _ in scan.per_file])
        table = register(values.append_column("index", pa.arange(0, len(paths))))
        source += f" LEFT JOIN {table} f ON p.file_index::BIGINT = f.s{len(scan.per_file)}"
        items |= {column.id: f"f.s{index}" for index, (column, _) in enumerate(scan.per_file)}
    return f"SELECT {', '.join(items[column.id] for column in scan.output) or 'NULL'} FROM {source}"


def _file(path: str) -> str:
    """A plain string would be a glob: `a[1]` reads `a1`."""
    return f"{{'filename': {dialect.string(path)}}}"


def _absent_field() -> t.StructField:
    """DuckDB needs a column to read, even to count rows."""
    return t.StructField("__absent", t.INT).with_metadata({FIELD_ID: 2**31 - 1})


def _entry(field: t.StructField, name: str, by_field_id: bool) -> str:
    key = str(field.metadata[FIELD_ID]) if by_field_id else dialect.string(field.name)
    children = ""
    # Inside an array or a map, fields match by name: DuckDB needs an id for the element to go by
    # ids there, and fails for good on a file that has none.
    if isinstance(field.type, t.StructType) and field.type.fields:
        named = zip(field.type.fields, dialect.field_names(field.type), strict=True)
        entries = (_entry(child, child_name, by_field_id) for child, child_name in named)
        children = f", children: MAP {{{', '.join(entries)}}}"
    return (
        f"{key}: {{name: {dialect.string(name)}, "
        f"type: {dialect.string(dialect.sql_type(field.type))}, default_value: NULL{children}}}"
    )
