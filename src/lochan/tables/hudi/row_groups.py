"""Copies a base file's unchanged row groups, as bytes, to the file that takes its place."""

import io
import os
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lochan.tables.hudi import thrift
from lochan.tables.hudi.schema import FILE_NAME, META_COLUMNS, RECORD_KEY
from lochan.tables.hudi.thrift import I64, STRUCT, Fields

# Field ids in parquet.thrift: of FileMetaData, RowGroup, ColumnChunk and ColumnMetaData.
_SCHEMA, _FILE_ROWS, _GROUPS = 2, 3, 4
_CHUNKS, _GROUP_BYTES, _GROUP_ROWS, _GROUP_OFFSET, _GROUP_STORED = 1, 2, 3, 5, 6
_CHUNK_OFFSET, _CHUNK_METADATA = 2, 3
_BYTES, _STORED, _DATA_PAGE, _DICTIONARY_PAGE, _BLOOM_OFFSET, _BLOOM_LENGTH = 6, 7, 9, 11, 14, 15

SMALL_ROWS = 30_000  # such groups are written again, as one, so that they do not pile up


class Unchanged:
    """The row groups that have none of these positions, if the file has just this schema."""

    def __init__(self, path: str, schema: pa.Schema, positions: pa.ChunkedArray | None) -> None:
        self._path = path
        with open(path, "rb") as file:
            footer, _ = _footer(file)
        is_alike = (
            footer[_SCHEMA] == _footer(_encoded(pa.Table.from_batches([], schema)))[0][_SCHEMA]
        )
        groups = footer[_GROUPS][1][1]
        ends = list(accumulate(group[_GROUP_ROWS][1] for group in groups))
        changed: set[int] = set()
        for chunk in positions.chunks if positions else ():
            changed.update(np.unique(np.searchsorted(ends, np.from_dlpack(chunk), "right")))
        self._groups = {
            index: group
            for index, group in enumerate(groups)
            if is_alike and index not in changed and group[_GROUP_ROWS][1] >= SMALL_ROWS
        }
        self.rows = sum(group[_GROUP_ROWS][1] for group in self._groups.values())
        self.size = sum(group[_GROUP_STORED][1] for group in self._groups.values())
        # The first and last position of each of the other groups.
        spans = enumerate(zip([0, *ends], ends, strict=False))
        self.rest = [(start, end - 1) for i, (start, end) in spans if i not in self._groups]

    def record_keys(self) -> Iterator[pa.Array]:
        with pq.ParquetFile(self._path) as file:
            for index in self._groups:
                yield from file.read_row_group(index, [RECORD_KEY])[0].chunks

    def entries(self) -> dict[bytes, bytes]:
        """The file's key-value metadata."""
        return pq.read_metadata(self._path).metadata or {}

    def append_to(self, path: str, names: Callable[[int], pa.Array]) -> int:
        """Gives the file's new size. `names` makes the column of its name, for so many rows."""

        @cache
        def named(count: int) -> tuple[BinaryIO, Fields]:
            buffer = _encoded(pa.Table.from_arrays([names(count)], [FILE_NAME]))
            return buffer, _footer(buffer)[0][_GROUPS][1][1][0][_CHUNKS][1][1][0]

        with open(self._path, "rb") as old, open(path, "r+b") as new:
            footer, end = _footer(new)
            groups = list(footer[_GROUPS][1][1])
            new.seek(end)
            for group in self._groups.values():
                sources: list[tuple[BinaryIO, Fields]] = [(old, c) for c in group[_CHUNKS][1][1]]
                sources[META_COLUMNS.index(FILE_NAME)] = named(group[_GROUP_ROWS][1])
                start = new.tell()
                chunks = [_copy_chunk(*source, new) for source in sources]
                raw = sum(chunk[_CHUNK_METADATA][1][_BYTES][1] for chunk in chunks)
                sizes = {_GROUP_BYTES: raw, _GROUP_OFFSET: start, _GROUP_STORED: new.tell() - start}
                moved: Fields = {number: (I64, size) for number, size in sizes.items()}
                moved |= {_CHUNKS: (group[_CHUNKS][0], (STRUCT, chunks))}
                groups.append({_GROUP_ROWS: group[_GROUP_ROWS], **moved})
            footer[_GROUPS] = footer[_GROUPS][0], (STRUCT, groups)
            footer[_FILE_ROWS] = I64, footer[_FILE_ROWS][1] + self.rows
            data = thrift.encode(footer)
            new.write(data + len(data).to_bytes(4, "little") + b"PAR1")
            return new.truncate()


def _copy_chunk(source: BinaryIO, chunk: Fields, target: BinaryIO) -> Fields:
    """Its page indexes and bloom filter, which lie elsewhere in the file, are left behind."""
    metadata = dict(chunk[_CHUNK_METADATA][1])
    pages = [page for page in (_DICTIONARY_PAGE, _DATA_PAGE) if page in metadata]
    start = source.seek(metadata[pages[0]][1])
    for page in pages:
        metadata[page] = I64, metadata[page][1] - start + target.tell()
    for number in (_BLOOM_OFFSET, _BLOOM_LENGTH):
        metadata.pop(number, None)
    target.write(source.read(metadata[_STORED][1]))
    return {_CHUNK_OFFSET: (I64, 0), _CHUNK_METADATA: (STRUCT, metadata)}


def _footer(file: BinaryIO) -> tuple[Fields, int]:
    """With its offset."""
    file.seek(-8, os.SEEK_END)
    length = int.from_bytes(file.read(4), "little")
    start = file.seek(-8 - length, os.SEEK_END)
    return thrift.decode(file.read(length)), start


def _encoded(table: pa.Table) -> Any:
    buffer = io.BytesIO()
    pq.write_table(table, buffer, row_group_size=max(table.num_rows, 1), store_schema=False)
    return buffer
