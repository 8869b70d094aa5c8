"""The SQL that writes Parquet files, and what DuckDB reports of them."""

import re
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from msgspec import Struct

from lochan.core import types as t
from lochan.core.errors import Unsupported
from lochan.engine.parquet_fields import ENCODED_VARIANT, FIELD_ID, encoded
from lochan.engine.renaming import renamed
from lochan.plan import dialect
from lochan.plan.typed import Column

CODECS = {"none": "uncompressed", "lz4raw": "lz4_raw"} | {
    name: name for name in ("uncompressed", "snappy", "gzip", "zstd", "brotli", "lz4_raw")
}
_EPOCH = datetime(1970, 1, 1)
_UNSTORABLE = (t.NullType, t.CalendarIntervalType)


class ParquetLayout(Struct, frozen=True):
    """The rows have one column for each field of `schema`, which gives the names in the files and
    any `parquet.field.id`. Then come `partition_count` keys, which are not stored: no file
    mixes their values. Unless `ordered`, rows may be written in any order, which is quicker.
    """

    schema: t.StructType
    partition_count: int = 0
    max_file_bytes: int | None = 128 * 2**20
    compression: str = "snappy"
    footer: Mapping[str, str] = {}
    ordered: bool = False


class ColumnStatistics(Struct, frozen=True):
    """Bounds are DuckDB's text, and leave NaN out. Those of long strings may be missing."""

    null_count: int | None
    minimum: str | None
    maximum: str | None
    has_nan: bool


class WrittenFile(Struct, frozen=True):
    path: str
    rows: int
    size: int
    partition: tuple[str | None, ...]
    statistics: Mapping[tuple[str, ...], ColumnStatistics]  # by the path to each leaf
    row_groups: int | None = None


def check_storable(layout: ParquetLayout) -> None:
    _codec(layout.compression)
    for nested in t.nested_types(layout.schema):
        if isinstance(nested, _UNSTORABLE) or nested == t.StructType():
            raise Unsupported(f"storing the type {nested.sql} in Parquet")
        if isinstance(nested, t.StructType) and list(dialect.field_names(nested)) != nested.names:
            raise Unsupported(f"storing names that are empty or differ only in case: {nested.sql}")


def copy_statement(
    query: str, columns: Sequence[Column], directory: str, layout: ParquetLayout
) -> str:
    schema, codec = layout.schema, _codec(layout.compression)
    items = [
        f"{renamed(f's{i}', column.type, encoded(field.type), {t.VARIANT: _encoded_variant})}"
        f"::{dialect.sql_type(encoded(field.type))} AS {dialect.identifier(field.name)}"
        for i, (column, field) in enumerate(zip(columns, schema.fields, strict=False))
    ]
    keys = _partition_keys(layout)
    items += [f"s{len(schema.fields) + index} AS {key}" for index, key in enumerate(keys)]
    options = [
        "FORMAT parquet, RETURN_STATS",
        "WRITE_BLOOM_FILTER false",  # as in Spark. They take a twentieth of the time
        f"COMPRESSION {codec}",
        f"PRESERVE_ORDER {layout.ordered and not keys and not layout.max_file_bytes}",
    ]
    target = directory
    if keys:
        options.append(f"PARTITION_BY ({', '.join(keys)}), HIVE_FILE_PATTERN false")
    if layout.max_file_bytes:
        options.append(f"FILE_SIZE_BYTES {layout.max_file_bytes}")
    if keys or layout.max_file_bytes:
        options.append("FILENAME_PATTERN '{uuid}', APPEND")
    else:
        import uuid

        target = f"{directory}/{uuid.uuid4()}.parquet"
    if layout.footer:
        pairs = (f"{dialect.string(k)}: {dialect.string(v)}" for k, v in layout.footer.items())
        options.append(f"KV_METADATA {{{', '.join(pairs)}}}")
    if field_ids := _field_ids(schema):
        options.append(f"FIELD_IDS {{{', '.join(field_ids)}}}")
    names = ", ".join(f"s{index}" for index in range(len(columns)))
    select = f"SELECT {', '.join(items)} FROM ({query}) t({names})"
    return f"COPY ({select}) TO {dialect.string(target)} ({', '.join(options)})"


def written_file(report: Sequence[Any], layout: ParquetLayout) -> WrittenFile:
    path, rows, size, _, columns, partition, more = report
    statistics = {
        _leaf_path(leaf): ColumnStatistics(
            int(found["null_count"]) if "null_count" in found else None,
            found.get("min"),
            found.get("max"),
            found.get("has_nan") == "true",
        )
        for leaf, found in (columns or {}).items()
    }
    values = tuple(partition[key] for key in _partition_keys(layout))
    return WrittenFile(path, rows, size, values, statistics, more["row_group_count"])


@lru_cache(maxsize=4096)
def _leaf_path(quoted: str) -> tuple[str, ...]:
    return tuple(name.replace('""', '"') for name in re.findall(r'"((?:[^"]|"")*)"', quoted))


def bound_text(value: Any, data_type: t.DataType) -> str | None:
    """For `ColumnStatistics`, from a value as Parquet stores it."""
    try:
        match data_type:
            case t.DecimalType():
                return f"{value}e-{data_type.scale}"
            case t.StringType():
                return str(value, "utf-8")
            case t.DateType():
                return (_EPOCH + timedelta(days=value)).date().isoformat()
            case t.TimestampType() | t.TimestampNTZType():
                return (_EPOCH + timedelta(microseconds=value)).isoformat()
    except (OverflowError, UnicodeDecodeError):
        return None
    return str(value)


def arrow_codec(compression: str) -> str:
    codec = _codec(compression)
    return {"uncompressed": "none", "lz4_raw": "lz4"}.get(codec, codec)


def _codec(compression: str) -> str:
    if compression.lower() not in CODECS:
        raise Unsupported(f"the Parquet codec {compression}")
    return CODECS[compression.lower()]


def _encoded_variant(sql: str) -> str:
    """Left to itself, DuckDB would shred it, which only some tables allow."""
    value = f"variant_to_parquet_variant({sql})::{dialect.sql_type(ENCODED_VARIANT)}"
    return f"CASE WHEN {sql} IS NOT NULL THEN {value} END"


def _partition_keys(layout: ParquetLayout) -> list[str]:
    prefix = "key"
    while any(name.lower().startswith(prefix) for name in layout.schema.names):
        prefix += "_"
    return [f"{prefix}{index}" for index in range(layout.partition_count)]


def _field_ids(data_type: t.DataType) -> list[str]:
    match data_type:
        case t.StructType(fields):
            parts = [(field.name, field.type, field.metadata.get(FIELD_ID)) for field in fields]
        case t.ArrayType(element):
            parts = [("element", element, None)]
        case t.MapType(key, value):
            parts = [("key", key, None), ("value", value, None)]
        case _:
            return []
    entries = []
    for name, nested, field_id in parts:
        own = [] if field_id is None else [f"__duckdb_field_id: {int(field_id)}"]
        if inside := own + _field_ids(nested):
            entries.append(f"{dialect.string(name)}: {{{', '.join(inside)}}}")
    return entries
