"""Writes the unchanged columns of large Parquet files by copying their chunks."""

from collections.abc import Sequence
from contextlib import closing
from itertools import chain, islice, pairwise

import pyarrow as pa
from msgspec import Struct
from msgspec.structs import replace

from lochan.core import types as t
from lochan.core.arrow_types import to_arrow
from lochan.engine import parquet_metadata as m
from lochan.engine.parquet_fields import FIELD_ID
from lochan.engine.parquet_write import ParquetLayout, WrittenFile, arrow_codec
from lochan.tables.side_by_side import side_by_side
from lochan.tables.splice.assembly import Group, footer_like, write_files
from lochan.tables.splice.chunks import Chunk
from lochan.tables.splice.columns import Column
from lochan.tables.splice.encoding import encoded
from lochan.tables.splice.schema import Field, fields_of
from lochan.tables.splice.sizes import is_small
from lochan.tables.splice.source import open_source, reading
from lochan.tables.splice.values import holds
from lochan.tables.splice.verified import Unfit, leaf_types, verified

# Those whose pages real Spark is tested on.
_WRITERS = (b"parquet-mr", b"parquet-cpp-arrow", b"parquet-rs", b"delta-rs", b"DuckDB", b"Polars")
_ENUM, _JSON, _BSON = 4, 19, 20  # ConvertedTypes on which readers disagree
_TIMESTAMP_MICROS = 10
_LEVELS = {(1, b"list", b"element"), (2, b"key_value", b"key")}


class _Part(Struct, frozen=True):
    """The chunks of one column in one row group."""

    path: str
    rows: int
    column: Column
    metas: Sequence[m.ColumnMetaData]

    def size(self) -> int:
        return sum(meta.total_compressed_size for meta in self.metas)


def copy_columns(
    sources: Sequence[tuple[str, Sequence[t.StructField]]], directory: str, layout: ParquetLayout
) -> list[WrittenFile] | None:
    """Takes local files, each with its field for each of the layout's. Keeps the rows' order.

    None if the files do not allow it.
    """
    codec = arrow_codec(layout.compression)

    def read(part: _Part) -> list[Chunk]:
        # Not from the file's mapping, whose pages would stay in memory, and could change.
        with reading(part.path), open(part.path, "rb") as file:
            chunks = []
            for meta in part.metas:
                file.seek(m.start_of(meta))
                chunks.append(Chunk(meta, [memoryview(file.read(meta.total_compressed_size))]))
            if (stored := _without_int96(part.column)) is part.column:
                return verified(stored, chunks, part.rows, codec)
            times = part.column.decode(chunks, part.rows).view(stored.field.type)
            return stored.encode(times, codec, dictionary=False)

    try:
        likes, by_file = zip(*(_groups(*source, layout) for source in sources), strict=True)
        groups = list(chain(*by_file))
        sizes = [sum(map(_Part.size, parts)) for parts in groups]
        if not groups or any(like != likes[0] for like in likes):
            return None
        rows = sum(parts[0].rows for parts in groups)
        is_too_large = max(sizes) > (layout.max_file_bytes or max(sizes))
        if is_too_large or is_small(rows // len(groups), sum(sizes) // len(groups)):
            return None
        with closing(side_by_side(read, chain(*groups), _Part.size)) as found:
            copies = (
                Group(parts[0].rows, size, chain.from_iterable(islice(found, len(parts))))
                for parts, size in zip(groups, sizes, strict=True)
            )
            return write_files(copies, likes[0], directory, layout)
    except Unfit:
        return None


def _groups(
    path: str, fields: Sequence[t.StructField], layout: ParquetLayout
) -> tuple[m.FileMetaData, list[list[_Part]]]:
    """The footer of a file that can take them, and the wanted parts of each row group."""
    source = open_source(path)
    if not source or not (source.footer.created_by or b"").startswith(_WRITERS):
        raise Unfit
    footer, by_name = source.footer, {column.name: column for column in source.columns}
    if len({name.lower() for name in by_name}) < len(source.columns):
        raise Unfit
    if any(field.name not in by_name for field in fields):
        raise Unfit
    columns = [by_name[field.name] for field in fields]
    stored = list(map(_without_int96, columns))
    with reading(path):
        if not all(map(_holds, stored, (field.type for field in fields))):
            raise Unfit
    groups = []
    for group in filter(lambda group: group.num_rows, footer.row_groups):
        metas = [chunk.meta_data for chunk in group.columns if chunk.meta_data]
        if any(meta.codec not in m.CODEC_NAMES for meta in metas):
            raise Unfit
        groups.append([_Part(path, group.num_rows, one, metas[one.leaves]) for one in columns])
    return footer_like(_annotated(stored), footer.created_by, layout), groups


def _annotated(columns: Sequence[Column]) -> list[Field]:
    """With the types that Arrow saw. A file states each twice, and readers differ in their pick."""
    schema = pa.schema(column.field for column in columns)
    empty = pa.Table.from_arrays([pa.nulls(0, field.type) for field in schema], schema=schema)
    fields = list(fields_of(encoded(empty, "none")[0]))
    for field, column in zip(fields, columns, strict=True):
        ours, theirs = ([e.repetition_type for e in one.elements] for one in (field, column))
        if ours != theirs:
            raise Unfit
        for element, stored in zip(field.elements, column.elements, strict=True):
            if element.precision:  # a decimal can be stored in several ways
                is_fixed = stored.type == m.FIXED_LEN_BYTE_ARRAY
                element.type = stored.type
                element.type_length = stored.type_length if is_fixed else None
    return fields


def _without_int96(column: Column) -> Column:
    """Spark's default for timestamps. They have no order, so no reader can skip by them."""
    if (leaf := column.elements[0]).type != m.INT96:
        return column
    time = m.LogicalType(timestamp=m.TimestampType(True, m.TimeUnit(micros=m.Empty())))
    leaf = replace(leaf, type=m.INT64, converted_type=_TIMESTAMP_MICROS, logical_type=time)
    return replace(column, elements=[leaf])


def _holds(column: Column, data_type: t.DataType) -> bool:
    """Whether every reader would take its pages for values of just this type."""
    fields = (column.field, pa.field("", to_arrow(data_type)))
    ours, theirs = (leaf_types(field.type) for field in fields)
    structs = (one for one in t.nested_types(data_type) if isinstance(one, t.StructType))
    has_ids = any(FIELD_ID in field.metadata for struct in structs for field in struct.fields)
    # Readers guess at lists and maps whose levels have other names than the specification's.
    levels = {
        (element.num_children, element.name, following.name)
        for element, following in pairwise([*column.elements, m.SchemaElement()])
        if element.repetition_type == m.REPEATED
    }
    is_usual = levels <= _LEVELS and not has_ids and not any(map(_is_odd, column.elements))
    return is_usual and ours == theirs and holds(*fields)


def _is_odd(element: m.SchemaElement) -> bool:
    is_odd_decimal = bool(element.precision) and (
        element.type == m.BYTE_ARRAY or (element.type_length or 0) > 16
    )
    return (
        is_odd_decimal or element.type == m.INT96 or element.converted_type in (_ENUM, _JSON, _BSON)
    )
