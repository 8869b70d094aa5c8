"""Writes the unchanged columns of large Parquet files by copying their chunks."""

import os
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from uuid import uuid4

from msgspec import Struct
from msgspec.structs import replace

from lochan.core import cancellation
from lochan.core import types as t
from lochan.core.arrow_types import to_arrow
from lochan.engine import parquet_metadata as m
from lochan.engine.parquet_fields import FIELD_ID
from lochan.engine.parquet_write import (
    ColumnStatistics,
    ParquetLayout,
    WrittenFile,
    arrow_codec,
    bound_text,
    check_storable,
)
from lochan.tables.packing import packed
from lochan.tables.splice import bounds
from lochan.tables.splice.chunks import Chunk, FileWriter, start_of
from lochan.tables.splice.columns import Column
from lochan.tables.splice.sizes import is_small
from lochan.tables.splice.source import open_source, reading
from lochan.tables.splice.verified import Unfit, verified

# Those whose pages real Spark is tested on.
_WRITERS = (b"parquet-mr ", b"parquet-cpp-arrow ", b"parquet-rs ", b"delta-rs ", b"DuckDB ")
_ENUM, _JSON, _BSON = 4, 19, 20  # ConvertedTypes on which readers disagree
_MOST_THREADS = 8
_BYTES_AHEAD = 32 * 2**20  # of chunks that are read and not yet written


class _Group(Struct, frozen=True):
    """The wanted chunks of a row group. `like` is the footer of a file that can take them."""

    path: str
    rows: int
    chunks: list[tuple[Column, m.ColumnMetaData]]
    like: m.FileMetaData

    @property
    def size(self) -> int:
        return sum(meta.total_compressed_size for _, meta in self.chunks)


def copy_columns(
    sources: Sequence[tuple[str, Sequence[t.StructField]]], directory: str, layout: ParquetLayout
) -> list[WrittenFile] | None:
    """Takes local files, each with its field for each of the layout's. Keeps the rows' order.

    None if the files do not allow it.
    """
    check_storable(layout)
    targets: list[str] = []
    try:
        groups = [group for path, fields in sources for group in _groups(path, fields, layout)]
        if not groups or any(group.like != groups[0].like for group in groups):
            return None
        files = _by_file(groups, layout.max_file_bytes)
        written = []
        with closing(_chunks(groups, arrow_codec(layout.compression))) as chunks:
            for file in files:
                targets.append(f"{directory}/{uuid4()}")
                written.append(_write(targets[-1], file, chunks, layout))
        return written
    except Unfit:
        for target in targets:
            os.unlink(target)
        return None


def _groups(path: str, fields: Sequence[t.StructField], layout: ParquetLayout) -> list[_Group]:
    source = open_source(path)
    if not source or not (source.footer.created_by or b"").startswith(_WRITERS):
        raise Unfit
    footer, by_name = source.footer, {column.name: column for column in source.columns}
    if len({name.lower() for name in by_name}) < len(source.columns):
        raise Unfit
    with reading(path):
        columns = [_holding(by_name.get(field.name), field.type) for field in fields]
    schema = [m.SchemaElement(name=b"spark_schema", num_children=len(columns))]
    for column, field in zip(columns, layout.schema.fields, strict=True):
        given = field.metadata.get(FIELD_ID)
        field_id = None if given is None else int(given)
        schema.append(replace(column.elements[0], name=field.name.encode(), field_id=field_id))
    orders = [m.ColumnOrder(m.Empty())] * len(columns)
    like = m.FileMetaData(schema=schema, created_by=footer.created_by, column_orders=orders)
    codec, groups = m.CODECS[arrow_codec(layout.compression)], []
    for group in footer.row_groups:
        metas = [chunk.meta_data for chunk in group.columns if chunk.meta_data]
        if len(metas) != source.columns[-1].leaves.stop:
            raise Unfit
        chunks = [(column, metas[column.leaves.start]) for column in columns]
        if any(meta.codec != codec for _, meta in chunks):
            raise Unfit
        groups += [_Group(path, group.num_rows, chunks, like)] if group.num_rows else []
    if sum(group.rows for group in groups) != footer.num_rows:
        raise Unfit
    return groups


def _holding(column: Column | None, data_type: t.DataType) -> Column:
    if column is None or len(column.elements) > 1 or column.field.type != to_arrow(data_type):
        raise Unfit
    [leaf] = column.elements
    is_odd_decimal = isinstance(data_type, t.DecimalType) and (
        leaf.type == m.BYTE_ARRAY or (leaf.type_length or 0) > 16
    )
    if leaf.type == m.INT96 or leaf.converted_type in (_ENUM, _JSON, _BSON) or is_odd_decimal:
        raise Unfit
    return column


def _by_file(groups: Sequence[_Group], most_bytes: int | None) -> list[list[_Group]]:
    rows, sizes = sum(group.rows for group in groups), [group.size for group in groups]
    limit = most_bytes or sum(sizes)
    if is_small(rows // len(groups), sum(sizes) // len(groups)) or max(sizes) > limit:
        raise Unfit
    return packed(groups, sizes, limit)


def _chunks(groups: Sequence[_Group], codec: str) -> Generator[Chunk, None, None]:
    def read(group: _Group, column: Column, meta: m.ColumnMetaData) -> Chunk:
        # Not from the file's mapping, whose pages would stay in memory, and could change.
        with reading(group.path), open(group.path, "rb") as file:
            file.seek(start_of(meta))
            data = memoryview(file.read(meta.total_compressed_size))
            return verified(column, Chunk(meta, [data]), group.rows, codec)

    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    pending: deque[tuple[Future[Chunk], int]] = deque()
    pool, held = ThreadPoolExecutor(threads), 0
    try:
        for group in groups:
            for column, meta in group.chunks:
                size = meta.total_compressed_size
                pending.append((pool.submit(read, group, column, meta), size))
                held += size
                while held > _BYTES_AHEAD and len(pending) > threads:
                    done, size = pending.popleft()
                    held -= size
                    yield done.result()
        while pending:
            yield pending.popleft()[0].result()
    finally:
        pool.shutdown(cancel_futures=True)


def _write(
    target: str, groups: Sequence[_Group], chunks: Iterator[Chunk], layout: ParquetLayout
) -> WrittenFile:
    fields, like = layout.schema.fields, groups[0].like
    metas: list[m.ColumnMetaData] = []

    def noted(chunk: Chunk) -> Chunk:
        cancellation.check()
        metas.append(chunk.meta)
        return chunk

    with open(target, "xb") as file:
        writer = FileWriter(file)
        for group in groups:
            writer.add_group(group.rows, map(noted, islice(chunks, len(fields))))
        size = writer.finish(like, {k.encode(): v.encode() for k, v in layout.footer.items()})
    statistics: dict[tuple[str, ...], ColumnStatistics] = {}
    for index, (field, leaf) in enumerate(zip(fields, like.schema[1:], strict=True)):
        whole = bounds.combined(leaf, metas[index :: len(fields)])
        ends = bounds.range_of(leaf, whole)  # none if any chunk has a NaN
        low, high = (bound_text(end, field.type) for end in ends) if ends else (None, None)
        statistics[field.name,] = ColumnStatistics(whole.null_count, low, high, False)
    return WrittenFile(target, writer.rows, size, (), statistics)
