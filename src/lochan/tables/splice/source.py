"""A Parquet file from which a new one is spliced."""

import mmap
import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from itertools import accumulate

import pyarrow as pa
from msgspec import Struct

from lochan.core import cancellation
from lochan.core.errors import ExecutionError
from lochan.engine import parquet_metadata as m
from lochan.engine.parquet_calendar import GREGORIAN, calendar_of
from lochan.storage.parallel import Pool
from lochan.storage.readable import local_file, path_of
from lochan.tables.splice import bounds, patches
from lochan.tables.splice.chunks import Chunk, FileWriter, chunks_of
from lochan.tables.splice.columns import Column, columns_of
from lochan.tables.splice.consistency import check_footer
from lochan.tables.splice.edits import Edit
from lochan.tables.splice.values import holds, takes_nulls_of


class Group(Struct, frozen=True):
    """A row group, and the position of its first row."""

    start: int
    rows: int
    chunks: list[Chunk]

    def rows_left(self, edit: Edit) -> int:
        first, last = edit.deleted.searchsorted((self.start, self.start + self.rows))
        return self.rows - int(last - first)

    @property
    def size(self) -> int:
        return sum(chunk.meta.total_compressed_size for chunk in self.chunks)


class Source:
    def __init__(self, path: str, mapping: mmap.mmap, footer: m.FileMetaData) -> None:
        self.path = path
        self._mapping = mapping
        self.footer = footer
        self.columns = columns_of(footer)
        self._fields = [column.field for column in self.columns]
        self.entries = {pair.key: pair.value for pair in footer.key_value_metadata or ()}
        starts = accumulate((group.num_rows for group in footer.row_groups), initial=0)
        self.groups = [
            Group(start, group.num_rows, chunks_of(memoryview(mapping), group))
            for start, group in zip(starts, footer.row_groups, strict=False)
            if group.num_rows
        ]

    def holds(self, schema: pa.Schema) -> bool:
        """Whether the file has just these fields."""
        names = [column.name for column in self.columns]
        return names == schema.names and all(map(holds, self._fields, schema))

    def allows(self, edit: Edit) -> bool:
        """Takes values of the types that the file holds."""
        return all(
            column.is_encodable
            and all(takes_nulls_of(column.field, chunk) for chunk in ours.values.chunks)
            for column in self.columns
            if (ours := edit.of(column.name))
        )

    def read(self, group: Group, column: Column) -> pa.Array:
        with reading(self.path):
            return column.decode(group.chunks[column.leaves], group.rows)

    def splice(
        self, target: str, edit: Edit, codec: str, more_entries: Mapping[bytes, bytes] = {}
    ) -> int:
        """Writes a new local file, and gives its size. It keeps any key-value entry that it has."""
        with open(target, "xb") as file:
            self.splice_into(writer := FileWriter(file), edit, codec, self.groups, {})
            return writer.finish(self.footer, {**more_entries, **self.entries})

    def splice_into(
        self,
        writer: FileWriter,
        edit: Edit,
        codec: str,
        groups: Sequence[Group],
        constants: Mapping[str, str],
    ) -> None:
        """`constants` has a text for every row of some columns. New chunks take the codec."""

        def job(group: Group, rows: int, column: Column) -> Future[Sequence[Chunk]] | None:
            chunks = group.chunks[column.leaves]
            if column.name in constants:
                text = constants[column.name]
                return pool.submit(patches.constant, column, rows, text, codec)
            if ours := edit.of(column.name).within(group.start, group.start + group.rows):
                return pool.submit(patches.edited, column, chunks, group.rows, ours, codec)
            return None

        def finished(group: Group, jobs: list[Future[Sequence[Chunk]] | None]) -> Iterator[Chunk]:
            for column in self.columns:
                cancellation.check()
                with reading(self.path):
                    done = jobs.pop(0)
                    chunks = done.result() if done else group.chunks[column.leaves]
                yield from chunks
                # Else the whole file would come to count as the memory of the process.
                self._mapping.madvise(mmap.MADV_DONTNEED)

        pool = Pool(os.cpu_count() or 1)
        try:
            planned = []
            for group in groups:
                if rows := group.rows_left(edit):
                    planned.append((group, rows, [job(group, rows, c) for c in self.columns]))
            for group, rows, jobs in planned:
                writer.add_group(rows, finished(group, jobs))
        finally:
            pool.shutdown(cancel_futures=True)


def open_source(name: str) -> Source | None:
    """Takes a readable name. None if it cannot be spliced: a plain rewrite reports damage."""
    try:
        with local_file(name) as path:
            if calendar_of(path) != GREGORIAN:
                return None
            data = memoryview(mapping := m.mapped(path))
        footer, start = m.whole_footer(data)
        # Without column orders, it is from a writer so old that its bounds are wrong.
        if footer.column_orders:
            check_footer(data, footer, start)
            _to_type_order(footer)
            return Source(path_of(name), mapping, footer)
    except m.UNREADABLE:
        pass
    return None


def _to_type_order(footer: m.FileMetaData) -> None:
    """New chunks have that order. The other one, for floats, differs only where there is a NaN."""
    for index, order in enumerate(footer.column_orders or ()):
        if order.ieee_754_total_order:
            order.type_order, order.ieee_754_total_order = m.Empty(), None
            for meta in (group.columns[index].meta_data for group in footer.row_groups):
                if meta and meta.statistics and meta.statistics.nan_count != 0:
                    bounds.drop_float_bounds(meta)


@contextmanager
def reading(path: str) -> Iterator[None]:
    try:
        yield
    except m.UNREADABLE as error:
        raise ExecutionError("FAILED_READ_FILE.NO_HINT", f"Cannot read {path}: {error}") from None
