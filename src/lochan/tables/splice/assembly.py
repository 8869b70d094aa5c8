"""Puts encoded row groups together as a table's new files."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from uuid import uuid4

from msgspec import Struct
from msgspec.structs import replace

from lochan.core import cancellation
from lochan.core import types as t
from lochan.engine import parquet_metadata as m
from lochan.engine.parquet_fields import FIELD_ID
from lochan.engine.parquet_write import ColumnStatistics, ParquetLayout, WrittenFile, bound_text
from lochan.tables.splice import bounds
from lochan.tables.splice.chunks import Chunk, FileWriter
from lochan.tables.splice.schema import Field


class Group(Struct, frozen=True):
    """`size` may be a guess. The chunks' statistics are exact, and have no bounds beside a NaN."""

    rows: int
    size: int
    chunks: Iterable[Chunk]


def footer_like(
    stored: Sequence[Field], created_by: bytes | None, layout: ParquetLayout
) -> m.FileMetaData:
    """For files that hold these fields under the layout's names."""
    schema = [m.SchemaElement(name=b"spark_schema", num_children=len(stored))]
    for one, field in zip(stored, layout.schema.fields, strict=True):
        given = field.metadata.get(FIELD_ID)
        top, *inner = one.elements
        field_id = None if given is None else int(given)
        schema.append(replace(top, name=field.name.encode(), field_id=field_id))
        schema += (replace(element, field_id=None) for element in inner)
    orders = [m.ColumnOrder(m.Empty()) for element in schema if not element.num_children]
    return m.FileMetaData(schema=schema, created_by=created_by, column_orders=orders)


def write_files(
    groups: Iterable[Group], like: m.FileMetaData, directory: str, layout: ParquetLayout
) -> list[WrittenFile]:
    """Keeps the groups' order. A failure leaves no file."""
    targets: list[str] = []
    number = size = 0

    def file_number(group: Group) -> int:
        nonlocal number, size
        size += group.size
        if layout.max_file_bytes and size > layout.max_file_bytes:
            number, size = number + 1, group.size
        return number

    try:
        written = []
        for _, some in groupby(groups, file_number):
            targets.append(f"{directory}/{uuid4()}")
            written.append(_write(targets[-1], some, like, layout))
        return written
    except BaseException:
        for target in filter(os.path.exists, targets):
            os.unlink(target)
        raise


def _write(
    target: str, groups: Iterable[Group], like: m.FileMetaData, layout: ParquetLayout
) -> WrittenFile:
    metas: list[m.ColumnMetaData] = []

    def noted(chunk: Chunk) -> Chunk:
        cancellation.check()
        metas.append(chunk.meta)
        return chunk

    with open(target, "xb") as file:
        writer = FileWriter(file)
        for group in groups:
            writer.add_group(group.rows, map(noted, group.chunks))
        size = writer.finish(like, {k.encode(): v.encode() for k, v in layout.footer.items()})
    leaves = [element for element in like.schema if not element.num_children]
    statistics = {}
    for index, (leaf, known) in enumerate(zip(leaves, leaves_of(layout.schema), strict=True)):
        if known:
            whole = bounds.combined(leaf, metas[index :: len(leaves)])
            ends = bounds.range_of(leaf, whole)
            low, high = (bound_text(end, known[1]) for end in ends) if ends else (None, None)
            statistics[known[0]] = ColumnStatistics(whole.null_count, low, high, False)
    return WrittenFile(target, writer.rows, size, (), statistics)


def leaves_of(
    data_type: t.DataType, path: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], t.DataType] | None]:
    """The path and type of each, or None for one in an array or a map."""
    match data_type:
        case t.StructType(fields):
            for field in fields:
                yield from leaves_of(field.type, (*path, field.name))
        case t.ArrayType(element):
            yield from (None for _ in leaves_of(element))
        case t.MapType(key, value):
            yield from (None for part in (key, value) for _ in leaves_of(part))
        case _:
            yield path, data_type
